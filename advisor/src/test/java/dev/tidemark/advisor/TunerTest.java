package dev.tidemark.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.advisor.Streams.Row;
import dev.tidemark.advisor.engines.Audit;
import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.engines.PeerJob;
import dev.tidemark.advisor.report.Settings;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.PartitionTable;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What tune promises, held against real runs of the engine. */
class TunerTest {
  private final List<Row> rows = Streams.healthy(8000, 1);

  @ParameterizedTest
  @CsvSource({
    "tumbling:1ms,0",
    "tumbling:2s,0",
    "sliding:3s/2s,500",
    "session:300ms,0",
    "session:1s,200"
  })
  void theRecommendationMeetsTheBudgetAndFivePercentLessDoesNot(String windows, long lateness) {
    Question question =
        new Question(
            Windows.parse(windows),
            Duration.ofMillis(lateness),
            0.01,
            false,
            List.of(),
            null,
            null);

    Advice advice = Streams.tune(rows, question, false);

    assertThat(Streams.lateInEngine(rows, question, advice.delayMillis(), false, null))
        .isEqualTo(advice.fixed().orElseThrow().lost())
        .isLessThanOrEqualTo(80);
    assertThat(
            Streams.lateInEngine(
                rows, question, (long) ((double) advice.delayMillis() / 1.05) - 1, false, null))
        .isGreaterThan(80);
    List<LossCurve.Point> points = advice.curve().points();
    for (LossCurve.Point point :
        List.of(points.get(0), points.get(points.size() / 2), points.get(points.size() - 1))) {
      assertThat(Streams.lateInEngine(rows, question, point.delayMillis(), false, null))
          .isEqualTo(point.lost());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theDelayAndIdleTimeoutWorkTogether(boolean hasArrivals) {
    List<Row> sparse =
        rows.stream()
            .filter(row -> !row.partition().equals("p0") || row.arrival() / 1000 % 300 < 10)
            .toList();
    Question question =
        new Question(
            Windows.parse("tumbling:2s"),
            Duration.ZERO,
            0.01,
            hasArrivals,
            List.of("p0", "never"),
            null,
            null);

    Advice.Partitioned option = Streams.tune(sparse, question, true).partitioned().orElseThrow();

    assertThat(option.meanLagMillis()).isLessThan(10_000);
    assertThat(
            Streams.lateInEngine(
                sparse, question, option.delayMillis(), true, option.idleTimeout().orElseThrow()))
        .isBetween(option.lost() - 5, option.lost())
        .isLessThanOrEqualTo(sparse.size() / 100);
  }

  @Test
  void waitingAndOpenWindowsFollowFromTheDelay() {
    Advice advice = Streams.tune(rows, Streams.question("tumbling:10s", true), false);

    Advice.Trial trial = advice.fixed().orElseThrow();
    assertThat(trial.waitMillis()).isBetween(advice.delayMillis(), advice.delayMillis() + 500);
    assertThat(trial.peakOpenWindows()).as("two windows for each of 20 keys").isEqualTo(40);
    assertThat(advice.learned().orElseThrow().lost()).isBetween(1L, 88L);
  }

  @ParameterizedTest
  @EnumSource(PeerEngine.class)
  void anEnginesCurveAgreesWithItsAudit(PeerEngine engine) {
    PeerJob peer = new PeerJob(engine, Windows.parse("sliding:2s/1s"), Duration.ZERO, List.of(), 5);
    List<LossCurve.Point> points =
        Streams.tune(
                rows,
                new Question(peer.windows(), Duration.ZERO, 0.01, false, List.of(), null, peer),
                true)
            .curve()
            .points();

    for (LossCurve.Point point : List.of(points.get(0), points.get(points.size() / 2))) {
      PartitionTable partitions = new PartitionTable();
      Audit.Result audit =
          Audit.run(
              peer,
              Duration.ofMillis(point.delayMillis()),
              Streams.source(rows, partitions, true),
              partitions,
              result -> {});
      assertThat(audit.ledger().late()).isPositive().isEqualTo(point.lost());
    }
  }

  @Test
  void settingsAreSpelledAndQuotedForEachEngine() {
    List<Row> oneStraggler = List.of(new Row(200_000, 0, "", ""), new Row(40_000, 0, "", ""));
    Advice advice = Streams.tune(oneStraggler, Streams.question("sliding:20s/10s", false), false);

    assertThat(
            new Settings(advice, List.of("my file's.csv", "--time", "a`\"b"), "a`\"b")
                .byEngine()
                .values())
        .containsExactly(
            "tidemark run 'my file'\\''s.csv' --time 'a`\"b' --window sliding:20s/10s --delay 2m25s",
            "WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofSeconds(145))",
            "WATERMARK FOR `a``\"b` AS `a``\"b` - INTERVAL '0 00:02:25.001' DAY TO SECOND",
            ".withWatermark(\"a`\\\"b\", \"145 seconds\")",
            "TimeWindows.ofSizeAndGrace(Duration.ofSeconds(20), Duration.ofSeconds(145)).advanceBy(Duration.ofSeconds(10))");
  }
}
