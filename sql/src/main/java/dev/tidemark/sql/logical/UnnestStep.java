package dev.tidemark.sql.logical;

import dev.tidemark.job.internal.plan.Node;
import java.util.List;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Repeats each row for each element of an array. */
public final class UnnestStep extends Step {
  final Slot array;
  private final Slot element;
  private final boolean keepsEmpty;

  public UnnestStep(SqlParserPos place, Step input, Slot array, boolean keepsEmpty) {
    super(place, input);
    this.array = array;
    this.keepsEmpty = keepsEmpty;
    element = newSlot(array.name(), array.type().field(0));
  }

  public Slot element() {
    return element;
  }

  @Override
  Rows build(Demand demand, PlanBuilder plan) {
    Demand before = demand.from(input()).plus(List.of(array));
    Node input = input().build(before, plan).project(before.slots(), plan);
    Node unnest =
        plan.addStateful(
            place, id -> new Node.Unnest(id, input, before.slots().indexOf(array), keepsEmpty));
    return Rows.of(unnest, concat(before.slots(), List.of(element)));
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
