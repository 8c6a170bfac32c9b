package dev.tidemark.bench.micro;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkOutputMultiplexer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A merged watermark after every event, from Tidemark and from Flink's generators behind its
 * multiplexer.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class MergingBenchmark {
  private static final int PATTERN_LENGTH = 1 << 16;
  private static final Duration DELAY = Duration.ofSeconds(5);

  @Param({"8", "64", "4096"})
  public int partitions;

  @Param({"0", "4000"})
  public int disorderMillis;

  private int[] disorder;
  private final List<BoundedOutOfOrdernessWatermarks<Object>> flinkGenerators = new ArrayList<>();
  private final List<WatermarkOutput> flinkOutputs = new ArrayList<>();
  private int[] partitionOfEvent;
  private WatermarkGenerator generator;
  private long flinkWatermark;
  private long events;

  @Setup
  public void setUp() {
    disorder = new SplittableRandom(1).ints(PATTERN_LENGTH, 0, disorderMillis + 1).toArray();
    partitionOfEvent = new SplittableRandom(2).ints(PATTERN_LENGTH, 0, partitions).toArray();
    generator =
        WatermarkGenerator.builder(dev.tidemark.core.strategy.WatermarkStrategy.bounded(DELAY))
            .partitions(IntStream.range(0, partitions).toArray())
            // Flink's generators read no clock either.
            .clock(new ManualClock())
            .build();
    WatermarkOutputMultiplexer multiplexer =
        new WatermarkOutputMultiplexer(
            new WatermarkOutput() {
              @Override
              public void emitWatermark(Watermark merged) {
                flinkWatermark = merged.getTimestamp();
              }

              @Override
              public void markIdle() {}

              @Override
              public void markActive() {}
            });
    for (int partition = 0; partition < partitions; partition++) {
      multiplexer.registerNewOutput("p" + partition);
      flinkOutputs.add(multiplexer.getImmediateOutput("p" + partition));
      flinkGenerators.add(new BoundedOutOfOrdernessWatermarks<>(DELAY));
    }
  }

  @Benchmark
  public long tidemark() {
    int index = (int) (events++ % PATTERN_LENGTH);
    return generator.observe(events / 10 - disorder[index], partitionOfEvent[index]);
  }

  @Benchmark
  public long flink() {
    int index = (int) (events++ % PATTERN_LENGTH);
    BoundedOutOfOrdernessWatermarks<Object> own = flinkGenerators.get(partitionOfEvent[index]);
    WatermarkOutput output = flinkOutputs.get(partitionOfEvent[index]);
    own.onEvent(this, events / 10 - disorder[index], output);
    own.onPeriodicEmit(output);
    return flinkWatermark;
  }
}
