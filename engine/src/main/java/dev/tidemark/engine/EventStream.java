package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.Codec;
import dev.tidemark.job.KeyedProcessor;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.BooleanVector;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.rules.DedupRule;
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
  private final Node node;
  private final @Nullable Codec<E> codec;

  EventStream(Assembly assembly, Node node, @Nullable Codec<E> codec) {
    this.assembly = assembly;
    this.node = node;
    this.codec = codec;
  }

  /** The events that pass the test. The others count as filtered, and still move the watermark. */
  public final EventStream<E> filter(String name, Predicate<? super E> test) {
    requireNonNull(test, "test");
    Expression passes =
        new Expression.UserFunction(
            Type.BOOLEAN,
            (batch, row, result) ->
                ((BooleanVector) result).set(row, test.test(eventOf(batch, row))));
    return added(new StatelessNode.Filter(assembly.claim(name), node, List.of(passes)), codec);
  }

  /** Each event as another, with the same event time. */
  public final <R> EventStream<R> map(Function<? super E, ? extends R> function) {
    requireNonNull(function, "function");
    return assembly.addEventsOf(node, (batch, row) -> function.apply(eventOf(batch, row)));
  }

  /** The events of both streams as they come, under the lower of their watermarks. */
  public final EventStream<E> union(String name, EventStream<E> other) {
    checkSameJob(other);
    Codec<E> either = codec != null ? codec : other.codec;
    return added(
        new StatelessNode.Union(
            assembly.claim(name),
            List.of(node, other.node),
            EventColumns.eventSchema(either),
            List.of(onlyTheEvent(), other.onlyTheEvent())),
        either);
  }

  /**
   * Drops an event as a duplicate if one with its key was kept at most {@code within} before or
   * after it in event time. Any other event below the watermark is late, because its twin may have
   * been forgotten. An event whose key is null or empty is no event's duplicate.
   */
  public final EventStream<E> deduplicate(
      String name, Function<? super E, @Nullable String> key, Duration within) {
    long millis = Durations.nonNegativeMillis(within, "the distance between duplicates");
    return added(
        new Node.Dedup(
            assembly.claim(name),
            with(EventColumns.keyedBy(key)),
            List.of(EventColumns.KEY),
            new DedupRule(millis)),
        codec);
  }

  /**
   * The events in order of event time, each when the watermark has reached it. Equal times keep
   * their order. An event below the watermark is late.
   */
  public final EventStream<E> reorder(String name) {
    assembly.claim(name);
    needCodecFor(name);
    Node events = assembly.addProject(node, EventColumns.eventSchema(codec), onlyTheEvent());
    return added(new Node.Reorder(name, events), codec);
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
    Node stage =
        new Node.KeyedProcess<E, S, R>(
            assembly.claim(name),
            node,
            EventColumns.EVENT,
            requireNonNull(key, "key"),
            requireNonNull(processor, "processor"),
            stateCodec,
            EventColumns.eventSchema(null));
    assembly.needCodec(
        stateCodec, "stage " + Texts.quote(name) + " keeps state; give process a codec for it");
    return added(stage, null);
  }

  /** This stream, with the codec by which a join or re-ordering puts its events in a checkpoint. */
  public final EventStream<E> withCodec(Codec<E> eventCodec) {
    return new EventStream<>(assembly, node, requireNonNull(eventCodec, "codec"));
  }

  /** Passes each event to the consumer. */
  public final void to(Consumer<? super E> consumer) {
    requireNonNull(consumer, "consumer");
    assembly.addOutput(node, (batch, row) -> consumer.accept(eventOf(batch, row)));
  }

  private <R> EventStream<R> added(Node stage, @Nullable Codec<R> resultCodec) {
    return new EventStream<>(assembly, assembly.mustBeRead(assembly.addStage(stage)), resultCodec);
  }

  /** This stream, with rows that have those columns of their events. */
  final Node with(EventColumns<E> columns) {
    return assembly.addProject(node, columns.schema(codec), columns.expressionsOver(node));
  }

  private List<Expression> onlyTheEvent() {
    return List.of(Expression.column(node.schema(), EventColumns.EVENT));
  }

  /** For a stage that keeps this stream's events. */
  final void needCodecFor(String stage) {
    assembly.needCodec(
        codec,
        "stage "
            + Texts.quote(stage)
            + " keeps the events of "
            + Texts.quote(node.name())
            + "; give that stream a codec");
  }

  private void checkSameJob(EventStream<?> other) {
    if (other.assembly != assembly) {
      throw new IllegalArgumentException(
          "the two streams are from different jobs; use one builder for both");
    }
  }

  private E eventOf(Batch batch, int row) {
    return EventColumns.eventOf(batch, row);
  }
}
