package dev.tidemark.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.expr.Expression;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes further values for each row. More can be added until the plan is built. */
public final class ComputeStep extends Step {
  private final Map<Expression, Slot> byDefinition = new HashMap<>();

  public ComputeStep(Step input) {
    super(input.place, input);
  }

  /** The slot with that value: the one that it already is, or a new one. */
  public Slot slotFor(Expression value) {
    Slot known = slots.of(value);
    return known != null
        ? known
        : byDefinition.computeIfAbsent(
            value, same -> add(value.toString().replace("\"", ""), value));
  }

  /** The same, where a new slot gets that name, and is not shared. */
  public Slot slotFor(String name, Expression value) {
    Slot known = slots.of(value);
    return known != null ? known : add(name, value);
  }

  private Slot add(String name, Expression value) {
    Slot slot = newSlot(name, value.dataType());
    slot.definition = value;
    return slot;
  }

  @Override
  Rows build(Demand demand, PlanBuilder plan) {
    List<Slot> own = demand.slots().stream().filter(slot -> equals(slot.owner)).toList();
    List<Slot> read = slots.in(own.stream().map(slot -> requireNonNull(slot.definition)).toList());
    Rows rows = input().build(demand.from(input()).plus(read), plan);
    rows = rows.withColumns(rows.worthColumns(read, demand.slots()), plan);
    for (Slot slot : own) {
      rows = rows.with(slot, rows.resolve(requireNonNull(slot.definition), slots));
    }
    return rows;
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
