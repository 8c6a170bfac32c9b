package dev.tidemark.engine;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.PerKeyLimits;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.rules.WindowLateness;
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

  /** Returns the aggregate's column in the results, where it follows the one column of the key. */
  int add(AggregateSpec spec) {
    specs.add(spec);
    return WindowNode.FIRST_KEY_COLUMN + specs.size();
  }

  /**
   * Adds the window stage to the job.
   *
   * @param input has these {@link #columns}
   * @param feedsStages whether the results go on to other stages, and so must be final
   */
  Node addWindow(
      Assembly assembly,
      String name,
      Node input,
      Windows windows,
      Duration lateness,
      WindowFiring firing,
      boolean feedsStages) {
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateSpec spec : specs) {
      calls.add(new AggregateCall(spec, argumentOf(spec, input.schema())));
      if (spec instanceof AggregateSpec.Custom<?> custom) {
        assembly.needCodec(
            custom.codec(),
            "stage "
                + Texts.quote(name)
                + " has an aggregate of your own; give Aggregate.of a codec");
      }
    }
    if (firing.perKey() != null
        && PerKeyLimits.refusal(input, List.of(EventColumns.KEY)).isPresent()) {
      throw new IllegalArgumentException(
          "perKeyDelay of window "
              + Texts.quote(name)
              + " could lose events that an earlier stage emits out of order; remove it, or reorder the stream before the window");
    }
    long latenessMillis = Durations.nonNegativeMillis(lateness, "the allowed lateness");
    Node window =
        new WindowNode(
            name,
            input,
            List.of(EventColumns.KEY),
            List.of("key"),
            windows,
            WindowAlignment.EPOCH,
            WindowLateness.of(latenessMillis, feedsStages),
            calls,
            Type.INSTANT,
            firing);
    return assembly.addStage(window);
  }

  private static int argumentOf(AggregateSpec spec, Schema schema) {
    if (spec instanceof AggregateSpec.OverColumn over) {
      return schema.indexOf(over.column(), over.argumentType());
    }
    return spec instanceof AggregateSpec.Custom ? EventColumns.EVENT : Schema.ABSENT;
  }
}
