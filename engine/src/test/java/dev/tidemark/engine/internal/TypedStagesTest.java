package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.TypedRun.Aside;
import dev.tidemark.engine.internal.TypedRun.Row;
import dev.tidemark.engine.internal.stage.Deadlines;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.rules.ClockChange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unnesting, changes of clock, windows of windows, and rows without event time. */
class TypedStagesTest {
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");
  private static final Column KEY = Column.nullable("key", Type.BIGINT);

  private static Node localHours(WatermarkStrategy strategy) {
    Node input = TypedRun.input(strategy, KEY, Column.nullable("time", Type.INSTANT));
    return TypedRun.counts(
        "hours",
        new StatelessNode.Retime("local", input, 1, 0, new ClockChange.ToLocal(PARIS)),
        HOUR);
  }

  private static List<Row> rowsAround(Instant change, Random dice) {
    return LongStream.range(-720, 720)
        .map(
            i ->
                change.toEpochMilli()
                    + i * MINUTE / 3
                    - dice.nextLong(dice.nextInt(20) == 0 ? 2 * HOUR : 5 * MINUTE))
        .mapToObj(time -> Row.of(time, 0L, time))
        .toList();
  }

  private static long localHourOf(long time) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(time), PARIS)
        .truncatedTo(ChronoUnit.HOURS)
        .toInstant(ZoneOffset.UTC)
        .toEpochMilli();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-03-31T01:00:00Z", "2024-10-27T01:00:00Z"})
  void aLocalHourClosesWhenTheClockHasLeftItForGood(Instant change) {
    Random dice = new Random(0);
    List<Row> rows = rowsAround(change, dice);
    Node hours = localHours(WatermarkStrategy.bounded(Duration.ofMinutes(5)));
    TypedRun run = TypedRun.bothWays(rows, dice, hours);

    Map<Long, Long> closingInstants = new HashMap<>();
    LongStream.range(-9, 9)
        .map(i -> change.toEpochMilli() + i * HOUR)
        .forEach(time -> closingInstants.put(localHourOf(time), time + HOUR));
    Deadlines deadlines = Deadlines.of(run.plan, run.plan.inputs().get(0));
    EventBatch batch = new EventBatch(run.plan.inputs().get(0).schema());
    Map<Long, Long> counts = new TreeMap<>();
    List<String> late = new ArrayList<>();
    long watermark = Long.MIN_VALUE;
    for (Row row : rows) {
      long closes = closingInstants.get(localHourOf(row.time()));
      TypedRun.append(row, 1, batch);
      assertThat(deadlines.of(batch, batch.size() - 1)).isEqualTo(closes);
      if (closes > watermark) {
        counts.merge(localHourOf(row.time()), 1L, Long::sum);
      } else {
        late.add(
            "line "
                + batch.size()
                + ": its window closed when the watermark reached "
                + Texts.time(closes));
      }
      watermark = Math.max(watermark, row.time() - 5 * MINUTE);
    }
    assertThat(run.results.get(0))
        .isEqualTo(
            counts.entrySet().stream()
                .map(hour -> List.of(hour.getKey(), hour.getKey() + HOUR, 0L, hour.getValue()))
                .toList());
    assertThat(run.setAside).extracting(Aside::detail).isNotEmpty().isEqualTo(late);
    assertThat(run.engine.statuses().get(1).lowWatermark()).isEqualTo(Watermark.of(watermark));
  }

  @Test
  void aBudgetLearnsDeadlinesOnTheInputsClock() {
    // Without a change of the clock, local hours are those of UTC.
    Random dice = new Random(1);
    List<Row> rows = rowsAround(Instant.parse("2024-07-01T00:00:00Z"), dice);
    WatermarkStrategy budget = WatermarkStrategy.parse("budget:2%");
    Node local = localHours(budget);
    Node utc = TypedRun.counts("hours", local.inputs().get(0).inputs().get(0), HOUR);

    assertThat(TypedRun.bothWays(rows, dice, local).setAside)
        .isNotEmpty()
        .isEqualTo(TypedRun.bothWays(rows, dice, utc).setAside);
  }

  @Test
  void windowsOfOneMillisecondGroupTheResultsOfEachWindow() {
    Random dice = new Random(2);
    List<Row> rows =
        LongStream.range(0, 2000)
            .mapToObj(i -> Row.of(i - dice.nextInt(9), dice.nextLong(30)))
            .toList();
    Node byKey =
        TypedRun.counts(
            "by key", TypedRun.input(WatermarkStrategy.bounded(Duration.ofMillis(9)), KEY), 50);
    TypedRun run = TypedRun.bothWays(rows, dice, byKey, TypedRun.counts("keys", byKey, 1));

    Map<Long, Long> keysByEnd = new TreeMap<>();
    run.results.get(0).forEach(result -> keysByEnd.merge((Long) result.get(1), 1L, Long::sum));
    assertThat(run.results.get(1))
        .isEqualTo(
            keysByEnd.entrySet().stream()
                .map(
                    end ->
                        List.of(end.getKey() - 1, end.getKey(), end.getKey() - 50, end.getValue()))
                .toList());
    assertThat(run.setAside).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowIsBookedOnceHoweverManyElementsItHas(boolean keepsEmpty) {
    Node input =
        TypedRun.input(
            WatermarkStrategy.bounded(Duration.ZERO),
            KEY,
            Column.nullable("items", DataType.array(DataType.STRING)));
    Node items = new Node.Unnest("items", input, 1, keepsEmpty);
    List<Row> rows =
        List.of(
            Row.of(10, 1L, Arrays.asList("a", null)),
            Row.of(20, 2L, List.of()),
            Row.of(20, 3L, null),
            Row.of(0, 4L, List.of("b", "c")));

    TypedRun listed = TypedRun.bothWays(rows, new Random(0), items);
    assertThat(listed.results.get(0).stream().map(row -> row.get(0) + " " + row.get(2)))
        .isEqualTo(
            keepsEmpty
                ? List.of("1 a", "1 null", "2 null", "3 null", "4 b", "4 c")
                : List.of("1 a", "1 null", "4 b", "4 c"));

    TypedRun counted = TypedRun.bothWays(rows, new Random(0), TypedRun.counts("counts", items, 10));
    assertThat(counted.setAside).extracting(Aside::number).containsExactly(4L);
    assertThat(counted.engine.ledger().late()).isEqualTo(1);
    assertThat(counted.engine.ledger().filtered()).isEqualTo(keepsEmpty ? 0 : 2);
  }

  @Test
  void declaredTextsThatSpellTheSameNumberAreNoCauseForAWarning() {
    Node input =
        TypedRun.input(
            WatermarkStrategy.bounded(Duration.ZERO), Column.nullable("key", Type.STRING));
    TypedRun run =
        TypedRun.bothWays(
            List.of(Row.of(0, "7"), Row.of(0, "7.0")),
            new Random(0),
            TypedRun.counts("counts", input, 10));

    assertThat(run.results.get(0)).hasSize(2);
    assertThat(run.warnings).isEmpty();
  }

  @Test
  void reportsShowNoTimeForRowsWithoutOne() {
    InputSpec spec =
        new InputSpec(
            "in",
            WatermarkSettings.of(WatermarkStrategy.bounded(Duration.ofMillis(1))),
            TimeBase.EVENT_TIME,
            false);
    Node input = new Node.Input(spec, Schema.of(KEY));
    Node select =
        new StatelessNode.Project(
            "select", "select", input, input.schema(), TypedRun.columnsOf(input));
    TypedRun run =
        TypedRun.bothWays(
            Collections.nCopies(50, Row.of(TimeBase.NO_EVENT_TIME, 1L)), new Random(0), select);
    RunReport report = run.engine.report();

    assertThat(report.ledger().counted()).isEqualTo(50);
    assertThat(report.ledger().behind()).isZero();
    assertThat(report.slowest().watermark()).isEqualTo(Watermark.MIN);
    assertThat(report.slowest().earliest()).isEmpty();
    assertThat(report.stages())
        .hasSize(2)
        .allMatch(
            stage ->
                stage.highMark().isEmpty()
                    && stage.lowWatermark().isMin()
                    && stage.outputWatermark().isMin());
    assertThat(run.warnings).isEmpty();
  }
}
