package dev.tidemark.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.plan.Emission;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** One step of a query. It has one reader, since a table or a view is bound anew for each use. */
public abstract class Step {
  /** What it takes to make a slot the event time of a step's rows. */
  enum TimeUse {
    IMPOSSIBLE,
    SAME_CLOCK,
    BACK_TO_INSTANTS
  }

  final Slots slots;
  final SqlParserPos place;
  final List<Step> inputs;

  Step(Slots slots, SqlParserPos place, List<Step> inputs) {
    this.slots = slots;
    this.place = place;
    this.inputs = inputs;
    slots.countStep(place);
  }

  Step(SqlParserPos place, Step input) {
    this(input.slots, place, List.of(input));
  }

  /** Adds the step's nodes to the plan, after those of its inputs. */
  abstract Rows build(Demand demand, PlanBuilder plan);

  final Step input() {
    return inputs.get(0);
  }

  final Slot newSlot(String name, DataType type) {
    return slots.add(this, name, type);
  }

  /** Whether the slot comes from this step or one before it. */
  public final boolean provides(Slot slot) {
    return equals(slot.owner) || inputs.stream().anyMatch(input -> input.provides(slot));
  }

  /** Whether all its rows come from finite tables. */
  public boolean isFinite() {
    return inputs.stream().allMatch(Step::isFinite);
  }

  /**
   * Whether it has few enough rows to keep them all: those of finite tables, or some for each key.
   */
  public boolean isKeepable() {
    return inputs.stream().allMatch(Step::isKeepable);
  }

  boolean isLive(PlanBuilder plan) {
    return inputs.stream().anyMatch(input -> input.isLive(plan));
  }

  /** Whether it treats each row by itself, and so can take rows that correct earlier ones. */
  boolean passesChangesOn() {
    return false;
  }

  /** When a result that any later row may change is emitted. */
  final Emission emission(Demand demand, PlanBuilder plan) {
    if (!isLive(plan) && plan.firingOf(this, demand).early() == null) {
      return Emission.AT_END;
    }
    return demand.isFiltered() ? Emission.RETRACTIONS : Emission.UPDATES;
  }

  /** The {@link Slot.TimeAttribute#origin} of its rows' event time; null if no slot has that. */
  @Nullable Object eventTime() {
    return input().eventTime();
  }

  TimeUse timeUse(Slot slot) {
    if (slot.time == null) {
      return TimeUse.IMPOSSIBLE;
    }
    if (equals(slot.owner)) {
      return slot.time.localZone() == null ? TimeUse.SAME_CLOCK : TimeUse.BACK_TO_INSTANTS;
    }
    return inputs.stream()
        .filter(input -> input.provides(slot))
        .findFirst()
        .orElseThrow()
        .timeUse(slot);
  }

  /**
   * For a step that keeps rows until the watermark passes their event time. Any other time in them
   * may then be behind it.
   */
  final TimeUse timeUseAfterWaitingOn(Step input, Slot slot) {
    return slot.time != null && input.provides(slot) && slot.time.origin().equals(input.eventTime())
        ? input.timeUse(slot)
        : TimeUse.IMPOSSIBLE;
  }

  /** Whether the slot still follows the watermark after this step. */
  public final boolean isTime(Slot slot) {
    return timeUse(slot) != TimeUse.IMPOSSIBLE;
  }

  /** These rows with that slot as their event time. It must pass {@link #isTime}. */
  public final Step timedBy(Slot slot) {
    Slot.TimeAttribute time = requireNonNull(slot.time);
    if (timeUse(slot) == TimeUse.BACK_TO_INSTANTS) {
      return new RetimeStep(
          this, slot, new ClockChange.ToInstant(requireNonNull(time.localZone())));
    }
    return time.origin().equals(eventTime()) ? this : new RetimeStep(this, slot, ClockChange.NONE);
  }

  /** Whether a filter on this step's rows could as well be a filter on that earlier step's. */
  public boolean passesFiltersTo(Step earlier) {
    return equals(earlier);
  }

  /** For a step that treats each row by itself. */
  final boolean inputsPassFiltersTo(Step earlier) {
    return equals(earlier) || inputs.stream().anyMatch(input -> input.passesFiltersTo(earlier));
  }

  static List<Integer> positions(List<Slot> wanted, List<Slot> columns) {
    return wanted.stream().map(columns::indexOf).toList();
  }

  static List<Slot> concat(List<Slot> first, List<Slot> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
