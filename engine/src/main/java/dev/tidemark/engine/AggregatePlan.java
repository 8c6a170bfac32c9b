package dev.tidemark.engine;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Typed aggregates, taken apart into the engine's aggregates and the columns that feed them. */
final class AggregatePlan<E> {
  final EventColumns<E> columns;
  private final List<AggregateSpec> specs = new ArrayList<>();

  AggregatePlan(Function<? super E, @Nullable String> key) {
    columns = EventColumns.keyedBy(key);
  }

  /** Returns the aggregate's index in a result. */
  int add(AggregateSpec spec) {
    specs.add(spec);
    return specs.size() - 1;
  }

  StageSpec.Window window(String name, String input, Windows windows, Duration lateness) {
    return new StageSpec.Window(name, input, EventColumns.KEY, windows, lateness, specs);
  }
}
