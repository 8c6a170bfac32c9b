package dev.tidemark.engine;

import dev.tidemark.core.Watermark;
import dev.tidemark.engine.internal.Graph;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.WindowStage;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.job.Codec;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.Shape;
import dev.tidemark.job.internal.plan.StageSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects the parts of a typed job, and checks them as a whole before it starts. */
final class Assembly {
  final Graph graph = new Graph();
  private final List<TypedInput<?>> inputs = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final List<StageOutput> streams = new ArrayList<>();
  private final List<String> missingCodecs = new ArrayList<>();
  private @Nullable Driver driver;

  /** Takes a name for an input or a stage. */
  String claim(String name) {
    checkNotStarted();
    if (name.isBlank() || !names.add(name)) {
      throw new IllegalArgumentException(
          Texts.quote(name) + " is blank or taken; give each input and stage its own name");
    }
    return name;
  }

  void checkNotStarted() {
    if (driver != null) {
      throw new IllegalStateException("the job has started; add all of its stages before that");
    }
  }

  int inputCount() {
    return inputs.size();
  }

  StageOutput addInput(TypedInput<?> input) {
    inputs.add(input);
    if (input.keepsEvents()) {
      needCodec(
          input.codec(),
          "the future guard of "
              + Texts.quote(input.spec().name())
              + " keeps events; give the input a codec");
    }
    Shape shape = input.columns().shape();
    RowFormat format = new RowFormat(shape.texts().size(), shape.values().size(), input.codec());
    return mustBeRead(graph.addInput(input.spec(), input.partitions(), format));
  }

  /**
   * @param encoder null if the results go only to {@code writer}
   */
  StageOutput addWindow(
      StageSpec.Window spec,
      Shape shape,
      StageOutput from,
      Consumer<ResultRow> writer,
      WindowStage.@Nullable ResultEncoder encoder) {
    for (AggregateSpec aggregate : spec.aggregates()) {
      if (aggregate instanceof AggregateSpec.Custom<?> custom) {
        needCodec(
            custom.codec(),
            "stage "
                + Texts.quote(spec.name())
                + " has an aggregate of your own; give Aggregate.of a codec");
      }
    }
    StageOutput results =
        graph.addWindow(new WindowStage(spec, shape, 0, writer, encoder), spec, from);
    if (encoder != null) {
      graph.describe("the results of " + Texts.quote(spec.name()), "a stream");
      mustBeRead(results);
    }
    return results;
  }

  StageOutput mustBeRead(StageOutput stream) {
    streams.add(stream);
    return stream;
  }

  void needCodec(@Nullable Codec<?> codec, String causeAndRemedy) {
    if (codec == null) {
      missingCodecs.add(causeAndRemedy);
    }
  }

  Driver start(
      @Nullable Path checkpoints,
      @Nullable TransactionalSink transactions,
      Consumer<? super Watermark> onWatermark) {
    checkNotStarted();
    if (inputs.isEmpty()) {
      throw new IllegalStateException(
          "the job has no input; add one, and call open on its builder");
    }
    for (StageOutput stream : streams) {
      if (stream.readers().isEmpty()) {
        throw new IllegalStateException(
            "nothing reads "
                + Texts.quote(stream.name())
                + ", so its events would be lost; end it with to(consumer)");
      }
    }
    if (checkpoints != null && !missingCodecs.isEmpty()) {
      throw new IllegalStateException(
          "a checkpoint could not hold this job's state: " + missingCodecs.get(0));
    }
    driver = new Driver(graph, List.copyOf(inputs), checkpoints, transactions, onWatermark);
    return driver;
  }

  Driver driver() {
    if (driver == null) {
      throw new IllegalStateException("the job has not started; call start on its builder first");
    }
    return driver;
  }
}
