package dev.tidemark.engine;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkStatus;
import java.util.function.Consumer;

/**
 * Windowed aggregates over events of your own type, with every event accounted for. For joins,
 * chained stages and timers, see {@link Dataflow}.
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
 * <p>Only a pipeline with checkpoints has to be closed.
 *
 * @param <E> the event's type
 */
public final class Pipeline<E> extends RunningJob implements Consumer<E>, AutoCloseable {
  private final TypedInput<E> input;

  Pipeline(Driver driver, TypedInput<E> input) {
    super(driver);
    this.input = input;
  }

  /** Starts to describe a pipeline whose events have their time there. */
  public static <E> PipelineBuilder<E> builder(TimestampExtractor<E> times) {
    return new PipelineBuilder<>(times);
  }

  /** Takes the next event of the stream. */
  @Override
  public void accept(E event) {
    driver.accept(0, input, event);
  }

  /**
   * The watermark; after {@link #finish}, the last one before the end. Any thread may call this.
   */
  public Watermark currentWatermark() {
    return driver.engine.generator(0).currentWatermark();
  }

  /** Which partition holds the watermark and why. Its text gives the partition's name. */
  public WatermarkStatus status() {
    return driver.engine.generator(0).status();
  }
}
