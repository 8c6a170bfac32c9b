package dev.tidemark.bench;

import static org.apache.flink.api.common.typeinfo.Types.LONG;
import static org.apache.flink.api.common.typeinfo.Types.STRING;
import static org.apache.flink.api.common.typeinfo.Types.TUPLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.Aggregate;
import dev.tidemark.engine.Pipeline;
import dev.tidemark.job.Change;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.functions.ReduceFunction;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.streaming.runtime.operators.windowing.WindowOperatorBuilder;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine against Flink's real WindowOperator, given a watermark after every row. */
@Tag("extended")
class FlinkAgreementTest {
  private record Event(long row, long time, String key) {}

  private record Setup(Windows windows, long delay, long lateness, List<Event> events) {}

  /**
   * Every emission as "start,end,key,count,sum of rows", by the row that caused it; and the lost.
   */
  private record Outcome(Map<Long, List<String>> emitted, List<Long> late) {
    Outcome() {
      this(new TreeMap<>(), new ArrayList<>());
    }

    void add(long afterRow, String result) {
      List<String> results = emitted.computeIfAbsent(afterRow, row -> new ArrayList<>());
      results.add(result);
      Collections.sort(results);
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 150);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void emitsTheSameResultsAtTheSameRowsAndLosesTheSameRows(int seed) throws Exception {
    Setup setup = generate(new Random(seed), seed % 3);

    Outcome expected = onFlink(setup);

    assertThat(expected.emitted()).isNotEmpty();
    assertThat(onTidemark(setup)).as(setup.windows().toString()).isEqualTo(expected);
  }

  private static Setup generate(Random dice, int kind) {
    int size = 1 + dice.nextInt(30);
    Windows windows =
        switch (kind) {
          case 0 -> Windows.tumbling(Duration.ofMillis(size));
          case 1 ->
              Windows.sliding(Duration.ofMillis(size), Duration.ofMillis(1 + dice.nextInt(size)));
          default -> Windows.session(Duration.ofMillis(1 + size / 3));
        };
    List<Event> events = new ArrayList<>();
    long now = -300;
    for (long row = 1; row <= 300; row++) {
      now += dice.nextInt(50) == 0 ? 100 : dice.nextInt(4);
      events.add(new Event(row, now - (long) (dice.nextExponential() * 15), "k" + dice.nextInt(3)));
    }
    return new Setup(windows, dice.nextInt(20), dice.nextBoolean() ? 0 : dice.nextInt(25), events);
  }

  private static Outcome onTidemark(Setup setup) {
    Outcome outcome = new Outcome();
    AtomicLong row = new AtomicLong();
    Pipeline<Event> pipeline =
        Pipeline.builder(Event::time)
            .watermarks(WatermarkStrategy.bounded(Duration.ofMillis(setup.delay())))
            .window(setup.windows())
            .allowedLateness(Duration.ofMillis(setup.lateness()))
            .keyBy(Event::key)
            .onSetAside(
                lost -> {
                  if (lost.reason() == SetAsideReason.LATE) {
                    outcome.late().add(lost.number());
                  }
                })
            .aggregate(
                Aggregate.<Event>count()
                    .and(
                        Aggregate.sum(Event::row), (count, sum) -> count + "," + sum.orElseThrow()),
                result -> {
                  // Flink does not say that a merged session replaces earlier results.
                  if (result.change() != Change.RETRACT) {
                    String window =
                        result.start().toEpochMilli() + "," + result.end().toEpochMilli();
                    outcome.add(row.get(), window + "," + result.key() + "," + result.value());
                  }
                });
    for (Event event : setup.events()) {
      row.set(event.row());
      pipeline.accept(event);
    }
    row.set(Long.MAX_VALUE);
    pipeline.finish();
    return outcome;
  }

  private static Outcome onFlink(Setup setup) throws Exception {
    Outcome outcome = new Outcome();
    OutputTag<Tuple3<String, Long, Long>> late = new OutputTag<>("late", TUPLE(STRING, LONG, LONG));
    try (var harness = flinkWindows(setup, late)) {
      harness.open();
      long highest = Long.MIN_VALUE;
      for (Event event : setup.events()) {
        harness.processElement(Tuple3.of(event.key(), 1L, event.row()), event.time());
        highest = Math.max(highest, event.time());
        harness.processWatermark(highest - setup.delay() - 1);
        harness.extractOutputValues().forEach(result -> outcome.add(event.row(), result));
        harness.getOutput().clear();
      }
      harness.processWatermark(Long.MAX_VALUE);
      harness.extractOutputValues().forEach(result -> outcome.add(Long.MAX_VALUE, result));
      if (harness.getSideOutput(late) != null) {
        harness.getSideOutput(late).forEach(record -> outcome.late().add(record.getValue().f2));
      }
    }
    return outcome;
  }

  private static KeyedOneInputStreamOperatorTestHarness<String, Tuple3<String, Long, Long>, String>
      flinkWindows(Setup setup, OutputTag<Tuple3<String, Long, Long>> late) throws Exception {
    WindowAssigner<Object, TimeWindow> assigner =
        setup.windows() instanceof Windows.Fixed fixed
            ? SlidingEventTimeWindows.of(fixed.size(), fixed.slide())
            : EventTimeSessionWindows.withGap(setup.windows().span());
    KeySelector<Tuple3<String, Long, Long>, String> key = row -> row.f0;
    var builder =
        new WindowOperatorBuilder<Tuple3<String, Long, Long>, String, TimeWindow>(
            assigner,
            assigner.getDefaultTrigger(),
            new ExecutionConfig(),
            late.getTypeInfo(),
            key,
            STRING);
    builder.allowedLateness(Duration.ofMillis(setup.lateness()));
    builder.sideOutputLateData(late);
    ReduceFunction<Tuple3<String, Long, Long>> add =
        (a, b) -> Tuple3.of(a.f0, a.f1 + b.f1, a.f2 + b.f2);
    WindowFunction<Tuple3<String, Long, Long>, String, String, TimeWindow> print =
        (name, window, totals, out) -> {
          Tuple3<String, Long, Long> total = totals.iterator().next();
          out.collect(
              window.getStart()
                  + ","
                  + window.getEnd()
                  + ","
                  + name
                  + ","
                  + total.f1
                  + ","
                  + total.f2);
        };
    return new KeyedOneInputStreamOperatorTestHarness<>(builder.reduce(add, print), key, STRING);
  }
}
