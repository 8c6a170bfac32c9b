package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.engine.internal.stage.DedupStage;
import dev.tidemark.engine.internal.stage.FilterStage;
import dev.tidemark.engine.internal.stage.OutputStage;
import dev.tidemark.engine.internal.stage.ProcessStage;
import dev.tidemark.engine.internal.stage.ReorderStage;
import dev.tidemark.engine.internal.stage.ReshapeStage;
import dev.tidemark.engine.internal.stage.Stage;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.UnionStage;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.job.Codec;
import dev.tidemark.job.KeyedProcessor;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.FieldSelector;
import dev.tidemark.job.internal.Texts;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The events of an input or a stage of a {@link Dataflow}. Each method adds a stage that reads this
 * stream; a stream may feed several. Names must differ, and appear in {@link RunningJob#stages}.
 *
 * @param <E> the event's type
 */
public sealed class EventStream<E> permits Input {
  final Assembly assembly;
  final StageOutput outlet;
  private final @Nullable Codec<E> codec;

  EventStream(Assembly assembly, StageOutput outlet, @Nullable Codec<E> codec) {
    this.assembly = assembly;
    this.outlet = outlet;
    this.codec = codec;
  }

  /** The events that pass the test. The others count as filtered, and still move the watermark. */
  public final EventStream<E> filter(String name, Predicate<? super E> test) {
    requireNonNull(test, "test");
    Stage stage =
        new FilterStage(assembly.claim(name), (batch, row) -> test.test(eventOf(batch, row)));
    return added(stage, "filter", List.of(outlet), codec);
  }

  /** Each event as another, with the same event time. */
  public final <R> EventStream<R> map(Function<? super E, ? extends R> function) {
    requireNonNull(function, "function");
    StageOutput mapped =
        reshaped(
            0,
            (target, batch, row) -> {
              target.attach(
                  0,
                  requireNonNull(
                      function.apply(eventOf(batch, row)), "an event was mapped to null"));
              return null;
            });
    return new EventStream<>(assembly, assembly.mustBeRead(mapped), null);
  }

  /** The events of both streams as they come, under the lower of their watermarks. */
  public final EventStream<E> union(String name, EventStream<E> other) {
    checkSameJob(other);
    return added(
        new UnionStage(assembly.claim(name)),
        "union",
        List.of(outlet, other.outlet),
        codec != null ? codec : other.codec);
  }

  /**
   * Drops an event as a duplicate if one with its key was kept at most {@code within} before or
   * after it in event time. Any other event below the watermark is late, because its twin may have
   * been forgotten. An event whose key is null or empty is no event's duplicate.
   */
  public final EventStream<E> deduplicate(
      String name, Function<? super E, @Nullable String> key, Duration within) {
    long millis = Durations.nonNegativeMillis(within, "the distance between duplicates");
    Stage stage = new DedupStage(assembly.claim(name), FieldSelector.all(), millis);
    return added(
        stage,
        "dedup within " + Durations.format(millis),
        List.of(with(EventColumns.keyedBy(key))),
        codec);
  }

  /**
   * The events in order of event time, each when the watermark has reached it. Equal times keep
   * their order. An event below the watermark is late.
   */
  public final EventStream<E> reorder(String name) {
    return added(
        new ReorderStage(assembly.claim(name), keptBy(name, 0)), "reorder", List.of(outlet), codec);
  }

  /** Starts to describe an interval join, with this stream on the left. */
  public final <R> JoinBuilder<E, R> join(String name, EventStream<R> right) {
    checkSameJob(right);
    return new JoinBuilder<>(requireNonNull(name, "name"), this, right);
  }

  /** Starts to describe a stage that aggregates the events in those windows. */
  public final WindowBuilder<E> window(String name, Windows windows) {
    return new WindowBuilder<>(
        requireNonNull(name, "name"), this, requireNonNull(windows, "windows"));
  }

  /** What the processor emits. For a job with checkpoints, give a codec for its state too. */
  public final <S, R> EventStream<R> process(
      String name,
      Function<? super E, @Nullable String> key,
      KeyedProcessor<? super E, S, R> processor) {
    return addProcess(name, key, processor, null);
  }

  /** What the processor emits; its states go into checkpoints with that codec. */
  public final <S, R> EventStream<R> process(
      String name,
      Function<? super E, @Nullable String> key,
      KeyedProcessor<? super E, S, R> processor,
      Codec<S> stateCodec) {
    return addProcess(name, key, processor, requireNonNull(stateCodec, "stateCodec"));
  }

  private <S, R> EventStream<R> addProcess(
      String name,
      Function<? super E, @Nullable String> key,
      KeyedProcessor<? super E, S, R> processor,
      @Nullable Codec<S> stateCodec) {
    Stage stage =
        new ProcessStage<E, S, R>(
            assembly.claim(name),
            requireNonNull(key, "key"),
            requireNonNull(processor, "processor"),
            stateCodec);
    assembly.needCodec(
        stateCodec, "stage " + Texts.quote(name) + " keeps state; give process a codec for it");
    return added(stage, "process", List.of(outlet), null);
  }

  /** This stream, with the codec by which a join or re-ordering puts its events in a checkpoint. */
  public final EventStream<E> withCodec(Codec<E> eventCodec) {
    return new EventStream<>(assembly, outlet, requireNonNull(eventCodec, "codec"));
  }

  /** Passes each event to the consumer. */
  public final void to(Consumer<? super E> consumer) {
    requireNonNull(consumer, "consumer");
    assembly.checkNotStarted();
    assembly.graph.addStep(
        new OutputStage(outlet.name(), (batch, row) -> consumer.accept(eventOf(batch, row))),
        List.of(outlet));
  }

  final <R> EventStream<R> added(
      Stage stage, String description, List<StageOutput> from, @Nullable Codec<R> resultCodec) {
    return new EventStream<>(
        assembly,
        assembly.mustBeRead(assembly.graph.addStage(stage, description, from)),
        resultCodec);
  }

  /** This stream, with rows that have those columns of their events. */
  final StageOutput with(EventColumns<E> columns) {
    return reshaped(
        columns.shape().values().size(),
        (target, batch, row) -> {
          target.attach(0, batch.attachment(row));
          return columns.write(eventOf(batch, row), target, 0);
        });
  }

  private StageOutput reshaped(int valueColumns, ReshapeStage.Reshaping reshaping) {
    assembly.checkNotStarted();
    return assembly.graph.addStep(
        new ReshapeStage(outlet.name(), valueColumns, reshaping), List.of(outlet));
  }

  /** The format in which that stage keeps this stream's events. */
  final RowFormat keptBy(String stage, int textFields) {
    assembly.needCodec(
        codec,
        "stage "
            + Texts.quote(stage)
            + " keeps the events of "
            + Texts.quote(outlet.name())
            + "; give that stream a codec");
    return new RowFormat(textFields, 0, codec);
  }

  private void checkSameJob(EventStream<?> other) {
    if (other.assembly != assembly) {
      throw new IllegalArgumentException(
          "the two streams are from different jobs; use one builder for both");
    }
  }

  @SuppressWarnings("unchecked") // Every row of this stream has an event of its type attached.
  private E eventOf(EventBatch batch, int row) {
    return (E) requireNonNull(batch.attachment(row));
  }
}
