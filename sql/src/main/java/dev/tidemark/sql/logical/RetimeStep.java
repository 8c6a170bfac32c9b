package dev.tidemark.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a slot the rows' event time, perhaps on another clock. */
final class RetimeStep extends Step {
  private final Slot time;
  private final ClockChange change;

  RetimeStep(Step input, Slot time, ClockChange change) {
    super(input.place, input);
    this.time = time;
    this.change = change;
  }

  @Override
  Rows build(Demand demand, PlanBuilder plan) {
    Demand before = demand.plus(List.of(time));
    Node input = input().build(before, plan).project(before.slots(), plan);
    long offset = requireNonNull(time.time).offsetMillis();
    return Rows.of(
        plan.add(
            "retime",
            id ->
                new StatelessNode.Retime(id, input, before.slots().indexOf(time), offset, change)),
        before.slots());
  }

  @Override
  @Nullable Object eventTime() {
    return change instanceof ClockChange.ToLocal ? null : requireNonNull(time.time).origin();
  }

  @Override
  TimeUse timeUse(Slot slot) {
    if (change instanceof ClockChange.None) {
      return super.timeUse(slot);
    }
    return change instanceof ClockChange.ToInstant && slot.equals(time)
        ? TimeUse.SAME_CLOCK
        : TimeUse.IMPOSSIBLE;
  }

  @Override
  public boolean passesFiltersTo(Step earlier) {
    return inputsPassFiltersTo(earlier);
  }

  @Override
  boolean passesChangesOn() {
    return true;
  }
}
