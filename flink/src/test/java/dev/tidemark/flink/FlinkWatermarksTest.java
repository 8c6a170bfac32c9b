package dev.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsSplitReassignmentOnRecovery;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.util.IteratorSourceEnumerator;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.clock.RelativeClock;
import org.apache.flink.util.clock.SystemClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkWatermarksTest {
  private final Map<String, Gauge<?>> gauges = new HashMap<>();
  private final List<Long> emitted = new ArrayList<>();
  private final WatermarkOutput output =
      new WatermarkOutput() {
        @Override
        public void emitWatermark(Watermark watermark) {
          emitted.add(watermark.getTimestamp());
        }

        @Override
        public void markIdle() {}

        @Override
        public void markActive() {}
      };

  private MetricGroup group(String path) {
    return new UnregisteredMetricsGroup() {
      @Override
      public MetricGroup addGroup(String name) {
        return group(path + name + ".");
      }

      @Override
      public MetricGroup addGroup(String key, String value) {
        return group(path + key + "." + value + ".");
      }

      @Override
      public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
        assertThat(gauges.put(path + name, gauge)).isNull();
        return gauge;
      }
    };
  }

  private WatermarkGenerator<Long> generator(FlinkWatermarks<Long> watermarks) {
    return watermarks.createWatermarkGenerator(
        new WatermarkGeneratorSupplier.Context() {
          @Override
          public MetricGroup getMetricGroup() {
            return group("");
          }

          @Override
          public RelativeClock getInputActivityClock() {
            return SystemClock.getInstance();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bounded:50ms",
        "budget:2%",
        "percentile:90",
        "every:7",
        "boundary:1s",
        "clamp(min(budget:1%,bounded:20ms),max=400ms)"
      })
  void flinkGetsTheLibrarysWatermarkLessOne(String text) throws Exception {
    WatermarkStrategy strategy = WatermarkStrategy.parse(text);
    WatermarkGenerator<Long> adapter =
        generator(
            InstantiationUtil.clone(
                FlinkWatermarks.<Long>of(strategy).forWindows(Duration.ofMillis(100))));
    var library = dev.tidemark.core.WatermarkGenerator.of(strategy);
    Random dice = new Random(1);
    for (int event = 0; event < 5000; event++) {
      long time = 3L * event - dice.nextInt(300);
      adapter.onEvent(time, time, output);
      library.observe(time, 0, Math.floorDiv(time, 100) * 100 + 100, false);
    }
    adapter.onPeriodicEmit(output);

    assertThat(emitted).containsExactly(library.currentWatermark().timestamp() - 1);
  }

  @Test
  void aStrategyHearsOfEachSender() throws Exception {
    WatermarkGenerator<Long> adapter =
        generator(
            InstantiationUtil.clone(
                FlinkWatermarks.<Long>of(
                        WatermarkStrategy.custom("senders", () -> event -> event.sender()))
                    .withSenders(time -> time % 100)
                    .withMaxFuture(Duration.ofHours(1))
                    .forWindows(Duration.ofSeconds(1))));
    for (long time : new long[] {1007, 2042}) {
      adapter.onEvent(time, time, output);
      adapter.onPeriodicEmit(output);
    }

    assertThat(emitted).containsExactly(6L, 41L);
  }

  @Test
  void markersGoOutAtOnceAndTheFutureIsIgnored() {
    WatermarkGenerator<Long> adapter =
        generator(
            FlinkWatermarks.<Long>of(WatermarkStrategy.onMarkers())
                .withMarkers(time -> time % 10 == 0)
                .withMaxFuture(Duration.ofHours(1)));
    LongStream.of(5, 10, 7, 90_000_000_000_000L, 20)
        .forEach(time -> adapter.onEvent(time, time, output));

    assertThat(emitted).containsExactly(9L, 19L);
    assertThat(gauges.get("tidemark.split.0.lateEvents").getValue()).isEqualTo(1L);
    assertThat(gauges.get("tidemark.split.0.futureEvents").getValue()).isEqualTo(1L);
    assertThatThrownBy(() -> generator(FlinkWatermarks.of(WatermarkStrategy.onMarkers())))
        .hasMessageContaining("withMarkers");
  }

  @Test
  void eachSplitHasItsOwnMetricsAndASilentOneSendsNothingThatWouldWakeIt() {
    FlinkWatermarks<Long> watermarks =
        FlinkWatermarks.of(WatermarkStrategy.bounded(Duration.ofMillis(5)));
    for (WatermarkGenerator<Long> split : List.of(generator(watermarks), generator(watermarks))) {
      split.onEvent(100L, 100, output);
      split.onPeriodicEmit(output);
      split.onPeriodicEmit(output);
    }

    assertThat(emitted).containsExactly(94L, 94L);
    assertThat(gauges.get("tidemark.split.1.delayMillis").getValue()).isEqualTo(5L);
  }

  @Test
  void aSplitOfVersionOneIsRestored() throws IOException {
    byte[] stored =
        HexFormat.of()
            .parseHex(
                "0000000100000013000137000000000000000300000000000000090865766572793a32000000000100000000"
                    + "000000c8000000000000012c000000000000000300000000000000000000000000000000544d574d00000001"
                    + "0000000765766572793a3200000000000000c8000000000000012c0100000000000000070000000000000006"
                    + "00000000000000c8000000010000000000064143544956450100000000000000c80000000000000001000000"
                    + "0000000001000000000000000100000000000000c800000000000000060000000000000000f08c3f23");
    KeptSplit<NumberSequenceSource.NumberSequenceSplit> kept =
        new KeptSplit.Serializer<>(new NumberSequenceSource(0, 9).getSplitSerializer())
            .deserialize(0x544D0001, stored);
    SplitWatermark<Long> split =
        new SplitWatermark<>(
            new Recipe<>(
                WatermarkStrategy.parse(kept.strategy()),
                (event, time) -> time,
                (event, time) -> time + 1,
                null,
                null,
                null,
                id -> id),
            "0",
            group(""));

    split.restore(kept.state(), true);
    split.onPeriodicEmit(output);
    split.onEvent(400L, 400, output);
    split.onPeriodicEmit(output);

    assertThat(kept.splitId()).isEqualTo("7");
    assertThat(emitted).containsExactly(199L, 399L);
  }

  private static final AtomicBoolean HAS_FAILED = new AtomicBoolean();
  private static final AtomicLong LOWEST_AFTER_RESTORE = new AtomicLong(Long.MAX_VALUE);

  /**
   * Fails once after a checkpoint, and notes the watermark that the first event after that meets.
   */
  private static final class Failing extends ProcessFunction<Long, Long>
      implements CheckpointListener {
    private static final long serialVersionUID = 1;
    private long events;
    private int checkpoints;

    @Override
    public void processElement(Long event, Context context, Collector<Long> out) {
      events++;
      if (HAS_FAILED.get() && events == 1) {
        LOWEST_AFTER_RESTORE.accumulateAndGet(context.timerService().currentWatermark(), Math::min);
        out.collect(event);
      }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      if (events > 1000 && ++checkpoints == 2 && !HAS_FAILED.getAndSet(true)) {
        throw new IllegalStateException("on purpose");
      }
    }
  }

  /** After a failure its reader gets no split from Flink, but reports them to the enumerator. */
  private static final class ReassignedNumbers extends NumberSequenceSource
      implements SupportsSplitReassignmentOnRecovery {
    private static final long serialVersionUID = 1;

    ReassignedNumbers(long from, long to) {
      super(from, to);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
        SplitEnumeratorContext<NumberSequenceSplit> context) {
      return new IteratorSourceEnumerator<>(context, List.of()) {
        @Override
        public void handleSplitRequest(int subtask, String host) {
          List<NumberSequenceSplit> reported =
              context.registeredReaders().get(subtask).getReportedSplitsOnRegistration();
          context.assignSplit(
              reported.isEmpty()
                  ? new NumberSequenceSplit("1", getFrom(), getTo())
                  : reported.get(0),
              subtask);
        }
      };
    }
  }

  @ParameterizedTest
  @CsvSource({"true,false", "true,true", "false,false"})
  @Timeout(60)
  void onlyAKeptWatermarkSurvivesAFailure(boolean isKept, boolean isReassigned) throws Exception {
    HAS_FAILED.set(false);
    LOWEST_AFTER_RESTORE.set(Long.MAX_VALUE);
    Configuration loopback = new Configuration();
    Stream.of(
            "rest.bind-address",
            "rest.address",
            "jobmanager.bind-host",
            "taskmanager.bind-host",
            "taskmanager.host")
        .forEach(option -> loopback.setString(option, "127.0.0.1"));
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.createLocalEnvironment(1, loopback).enableCheckpointing(50);
    FlinkWatermarks<Long> watermarks =
        FlinkWatermarks.of(
            WatermarkStrategy.bounded(Duration.ofMillis(10)), (event, time) -> event);
    NumberSequenceSource numbers =
        isReassigned
            ? new ReassignedNumbers(0, Long.MAX_VALUE / 2)
            : new NumberSequenceSource(0, Long.MAX_VALUE / 2);
    DataStream<Long> events =
        isKept
            ? env.fromSource(
                watermarks.keptIn(numbers),
                org.apache.flink.api.common.eventtime.WatermarkStrategy.noWatermarks(),
                "kept",
                org.apache.flink.api.common.typeinfo.Types.LONG)
            : env.fromSource(numbers, watermarks.withIdleness(Duration.ofMinutes(1)), "bare");

    long first = events.process(new Failing()).executeAndCollect(1).get(0);

    assertThat(first).isGreaterThan(1000);
    assertThat(LOWEST_AFTER_RESTORE.get()).isEqualTo(isKept ? first - 1 - 10 - 1 : Long.MIN_VALUE);
  }
}
