package dev.tidemark.sql.logical;

import dev.tidemark.job.internal.expr.Expression;
import java.util.ArrayList;
import java.util.List;

/** Keeps the rows for which all its conditions are true. */
public final class FilterStep extends Step {
  final List<Expression> conditions;

  private FilterStep(Step input, List<Expression> conditions) {
    super(input.place, input);
    this.conditions = conditions;
  }

  public static Step over(Step input, List<Expression> conditions) {
    return conditions.isEmpty() ? input : new FilterStep(input, conditions);
  }

  /**
   * A condition may guard a value against failing, so a value is computed only for the rows that
   * pass those before.
   */
  @Override
  Rows build(Demand demand, PlanBuilder plan) {
    Rows rows = input().build(demand.plus(slots.in(conditions)).filtered(), plan);
    List<Expression> pending = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      List<Slot> later =
          concat(demand.slots(), slots.in(conditions.subList(i + 1, conditions.size())));
      List<Slot> shared = rows.worthColumns(slots.in(conditions.get(i)), later);
      if (!shared.isEmpty()) {
        rows = rows.filter(pending, plan).withColumns(shared, plan);
        pending.clear();
      }
      pending.add(rows.resolve(conditions.get(i), slots));
    }
    return rows.filter(pending, plan);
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
