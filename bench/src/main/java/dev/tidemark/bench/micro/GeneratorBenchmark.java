package dev.tidemark.bench.micro;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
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

/** The cost of one event, and with the GC profiler, what it allocates. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
// Without escape analysis, "allocates nothing" is a property of the code and not of the JIT.
@Fork(value = 1, jvmArgsAppend = "-XX:-DoEscapeAnalysis")
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class GeneratorBenchmark {
  private static final int PATTERN_LENGTH = 1 << 16;

  @Param({"bounded:5s", "percentile:99", "budget:1%"})
  public String strategy;

  @Param({"8", "64", "4096"})
  public int partitions;

  private final int[] disorder = new SplittableRandom(1).ints(PATTERN_LENGTH, 0, 4000).toArray();
  private final ManualClock clock = new ManualClock();
  private int[] partitionOfEvent;
  private WatermarkGenerator generator;
  private long events;

  @Setup
  public void setUp() {
    partitionOfEvent = new SplittableRandom(2).ints(PATTERN_LENGTH, 0, partitions).toArray();
    generator =
        WatermarkGenerator.builder(WatermarkStrategy.parse(strategy))
            .idleTimeout(Duration.ofMinutes(1))
            .clock(clock)
            .build();
  }

  @Benchmark
  public long observe() {
    int index = (int) (events++ % PATTERN_LENGTH);
    clock.advanceTo(events / 10);
    return generator.observe(clock.millis() - disorder[index], partitionOfEvent[index]);
  }
}
