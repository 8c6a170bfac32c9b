package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.engine.internal.Engine;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.Sink;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Windowed aggregates over events of your own type, with every event accounted for.
 *
 * <pre>{@code
 * Pipeline<Click> pipeline =
 *     Pipeline.builder(Click::millis)
 *         .watermarks(WatermarkStrategy.bounded(Duration.ofSeconds(5)))
 *         .window(Windows.tumbling(Duration.ofMinutes(1)))
 *         .keyBy(Click::page)
 *         .aggregate(Aggregate.count(), System.out::println);
 * clicks.forEach(pipeline);
 * Ledger ledger = pipeline.finish();
 * }</pre>
 *
 * <p><b>Threads.</b> A pipeline starts no thread. One thread at a time owns it, and its callbacks
 * run on that thread before the call that caused them returns. Any thread may call {@link
 * #currentWatermark}.
 *
 * <p>If an extractor throws, the event is not taken and the pipeline can go on. If an aggregator or
 * a callback throws, results may be missing, so the pipeline refuses further calls.
 *
 * @param <E> the event's type
 */
public final class Pipeline<E> implements Consumer<E> {
  private final Engine engine;
  private final EventEncoder<E> encoder;
  private final EventBatch batch;
  private final @Nullable InstantSource wallClock;
  private long listeningSince;

  /** Why the pipeline takes no calls, or null while it does. */
  private @Nullable String unavailable;

  Pipeline(Job job, EventEncoder<E> encoder, Sink sink, @Nullable InstantSource wallClock) {
    this.engine = new Engine(job, encoder.partitions(), sink);
    this.encoder = encoder;
    this.batch = new EventBatch(job.valueColumns().size());
    this.wallClock = wallClock;
    this.listeningSince = wallClock == null ? 0 : wallClock.millis();
  }

  /** Starts to describe a pipeline whose events have their time there. */
  public static <E> PipelineBuilder<E> builder(TimestampExtractor<E> times) {
    return new PipelineBuilder<>(times);
  }

  /** Takes the next event of the stream. */
  @Override
  public void accept(E event) {
    checkAvailable();
    batch.clear();
    encoder.append(requireNonNull(event, "event"), batch);
    enter();
    engine.process(batch);
    leave();
  }

  /** On live input, lets the clock take effect. Call it regularly while no events come. */
  public void tick() {
    checkAvailable();
    enter();
    if (wallClock != null) {
      engine.periodicCheck();
    }
    leave();
  }

  /** Ends the input, which fires every open window, and returns the final ledger. */
  public Ledger finish() {
    checkAvailable();
    unavailable = "the pipeline has finished";
    return engine.finish().ledger();
  }

  /** What has become of the events so far. */
  public Ledger ledger() {
    return engine.ledger();
  }

  /**
   * The watermark; after {@link #finish}, the last one before the end. Any thread may call this.
   */
  public Watermark currentWatermark() {
    return engine.generator().currentWatermark();
  }

  /** Which partition holds the watermark and why. Its text gives the partition's name. */
  public WatermarkStatus status() {
    return engine.generator().status();
  }

  private void checkAvailable() {
    if (unavailable != null) {
      throw new IllegalStateException(unavailable);
    }
  }

  /** Only the time between calls is silence: time spent in a slow callback is not. */
  private void enter() {
    unavailable = "the pipeline was called from its own callback, or after one had thrown";
    if (wallClock != null) {
      long now = wallClock.millis();
      engine.passTime(now, Math.max(0, now - listeningSince));
    }
  }

  private void leave() {
    unavailable = null;
    if (wallClock != null) {
      listeningSince = wallClock.millis();
    }
  }
}
