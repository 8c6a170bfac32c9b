package dev.tidemark.engine.internal;

import static dev.tidemark.engine.internal.Jobs.event;
import static dev.tidemark.engine.internal.Jobs.events;
import static dev.tidemark.engine.internal.Jobs.filter;
import static dev.tidemark.engine.internal.Jobs.input;
import static dev.tidemark.engine.internal.Jobs.job;
import static dev.tidemark.engine.internal.Jobs.join;
import static dev.tidemark.engine.internal.Jobs.window;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.GraphRun.Event;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What goes wrong with joins, chains and restarts in other systems. */
class GraphFaultsTest {
  private static final List<InputSpec> ONE_INPUT = List.of(input("in", 0));

  private static List<Event> at(long... times) {
    return IntStream.range(0, times.length).mapToObj(id -> event(0, id, times[id], "a")).toList();
  }

  private static StageStatus status(GraphRun run, String name) {
    return run.engine.statuses().stream()
        .filter(stage -> stage.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  @Test
  void aLeftJoinGivesEachLeftRowOnceAndNeverBothWays() {
    List<Event> events =
        new ArrayList<>(List.of(event(0, 1, 10, "k"), event(1, 2, 10, "k"), event(0, 3, 11, "m")));
    for (long watermark : new long[] {12, 14, 20}) {
      events.addAll(List.of(event(0, 0, watermark, "tick"), event(1, 0, watermark, "tick")));
    }
    Job job =
        job(
            List.of(input("a", 0), input("b", 0)),
            List.of(
                filter("l", "a", "k != tick"),
                filter("r", "b", "k != tick"),
                join("l", "r", -5, 0, true)),
            "k",
            "r.id");

    assertThat(GraphRun.bothWays(job, events)).containsExactly("10 k|2", "11 m|");
    assertThat(status(new GraphRun(job, false).feed(events), "j").stateEntries()).isZero();
  }

  @Test
  void oneStagesResultsAreNeverLateForTheNext() {
    Job job =
        job(
            ONE_INPUT,
            List.of(
                window("ten", "in", "tumbling:10s", 0, "count"),
                window("sixty", "ten", "tumbling:60s", 0, "sum:count")));

    assertThat(GraphRun.bothWays(job, at(1000, 11_000, 61_000)))
        .containsExactly("insert [0,60000) 2", "insert [60000,120000) 1");
  }

  @Test
  void aRestartKeepsTheWatermarkAndEmitsNothingAgain() {
    GraphRun run =
        new GraphRun(job(ONE_INPUT, List.of(window("w", "in", "tumbling:10s", 0, "count"))), true)
            .feed(at(5000, 12_000));
    assertThat(run.engine.generator(0).currentWatermark()).isEqualTo(Watermark.of(12_000));

    run.feed(at(7000)).engine.finish();
    assertThat(run.lines)
        .filteredOn(line -> !line.startsWith("watermark"))
        .containsExactly("insert [0,10000) 1", "late 0", "insert [10000,20000) 1");
  }

  @Test
  void aFutureRowLeavesNoTraceInTheRestoredWatermark() {
    WatermarkSettings guarded =
        new WatermarkSettings(
            WatermarkStrategy.bounded(Duration.ZERO),
            List.of(),
            null,
            Duration.ofMillis(60),
            false);
    Job job =
        job(
            List.of(new InputSpec("in", guarded, TimeBase.ARRIVAL)),
            List.of(window("w", "in", "tumbling:10ms", 0, "count")));
    GraphRun run =
        new GraphRun(job, true)
            .feed(
                List.of(
                    event(0, 1, 100, ""),
                    new Event(0, 2, 90_000, 101, "", "p", null),
                    event(0, 3, 102, "")));

    assertThat(run.engine.generator(0).currentWatermark()).isEqualTo(Watermark.of(102));
    assertThat(status(run, "w").highMark()).contains(Instant.ofEpochMilli(102));
    assertThat(run.lines).contains("future 2").noneMatch(line -> line.startsWith("late"));
  }

  @Test
  void rowsThatAFilterRemovesStillMoveTime() {
    Job job =
        job(
            ONE_INPUT,
            List.of(filter("f", "in", "k = kept"), window("w", "f", "tumbling:10ms", 0, "count")));
    GraphRun run =
        new GraphRun(job, false).feed(List.of(event(0, 1, 1, "kept"), event(0, 2, 12, "other")));

    assertThat(run.lines).contains("insert [0,10) 1");
    assertThat(run.engine.ledger())
        .hasToString("read 2 = counted 1 + late 0 + future 0 + malformed 0 + filtered 1");
  }

  @Test
  void aJoinNamesTheInputThatHoldsItAndHoldsItsOutputBack() {
    Job job =
        job(List.of(input("l", 0), input("r", 0)), List.of(join("l", "r", 0, 50, false)), "k");
    StageStatus join =
        status(
            new GraphRun(job, false)
                .feed(List.of(event(0, 1, 10, "a"), event(0, 2, 90, "b"), event(1, 3, 30, "c"))),
            "j");

    assertThat(join.lowWatermark()).isEqualTo(Watermark.of(30));
    assertThat(join.outputWatermark()).isEqualTo(Watermark.of(10));
    assertThat(join.heldBy()).contains("r");
    assertThat(join.highMark()).contains(Instant.ofEpochMilli(90));
    assertThat(join.stateEntries()).isEqualTo(3);
  }

  @Test
  void aRowThatOnlySomeBranchesTakeIsPartial() {
    Job job =
        new Job(
            ONE_INPUT,
            List.of(
                window("short", "in", "tumbling:10ms", 0, "count"),
                window("long", "in", "tumbling:100ms", 0, "count")),
            List.of(new OutputSpec("short", List.of()), new OutputSpec("long", List.of())),
            false);

    assertThat(GraphRun.bothWays(job, at(25, 5, 125, 6)))
        .contains("partial 1", "late 3", "insert [0,100) 2");
  }

  @Test
  void duplicatesAreBookedEvenAfterWaitingTheirTurn() {
    Job job =
        job(
            List.of(input("in", 5)),
            List.of(
                new StageSpec.Reorder("o", "in"),
                new StageSpec.Dedup("d", "o", List.of("k"), Duration.ZERO)),
            "id");

    assertThat(new GraphRun(job, true).feed(at(3, 1, 3, 20)).engine.finish().ledger())
        .hasToString("read 4 = counted 3 + late 0 + future 0 + malformed 0 + duplicate 1");
  }

  @Test
  void aBudgetLearnsFromAFilteredStream() {
    Random dice = new Random(5);
    InputSpec input =
        new InputSpec(
            "in", WatermarkSettings.of(WatermarkStrategy.budget(0.01)), TimeBase.EVENT_TIME);
    Job job =
        job(
            List.of(input),
            List.of(filter("f", "in", "k = 0"), new StageSpec.Reorder("o", "f")),
            "k");
    List<Event> events =
        IntStream.range(0, 40_000)
            .mapToObj(
                id ->
                    event(0, id, id - (long) (dice.nextExponential() * 200), "" + dice.nextInt(2)))
            .toList();
    GraphRun run = new GraphRun(job, false).feed(events);

    assertThat(run.engine.ledger().late()).isBetween(1L, 400L);
    assertThat(run.engine.watermark(0)).isGreaterThan(37_000);
  }

  @Test
  void oneKeyInReverseOrderIsNotQuadratic() {
    Job job =
        job(
            List.of(input("in", 1_000_000)),
            List.of(
                new StageSpec.Dedup("d", "in", List.of("k"), Duration.ZERO),
                filter("f", "d", "k = x")),
            "k");
    GraphRun run =
        new GraphRun(job, false)
            .feed(IntStream.range(0, 200_000).mapToObj(id -> event(0, id, -id / 2, "a")).toList());

    assertThat(run.engine.ledger().duplicate()).isEqualTo(100_000);
  }
}
