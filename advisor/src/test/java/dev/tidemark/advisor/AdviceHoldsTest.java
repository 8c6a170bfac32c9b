package dev.tidemark.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.advisor.Question.Partitioning;
import dev.tidemark.advisor.Streams.Row;
import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.engines.PeerJob;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.PartitionProfile;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each piece of advice, tried with the engine or an audit on generated streams and questions. */
class AdviceHoldsTest {
  private static final List<String> WINDOWS =
      List.of(
          "tumbling:1ms",
          "tumbling:2s",
          "tumbling:1m",
          "sliding:3s/2s",
          "sliding:30s/10s",
          "session:1s");

  private Random dice;
  private List<Row> rows;
  private Question question;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }

  /** Partitions with their own transit times, of which one may fall silent for long stretches. */
  private void generate(int seed) {
    dice = new Random(seed * 7919L);
    int partitions = 1 + dice.nextInt(4);
    double[] transit = dice.doubles(partitions).map(x -> 100 + 3000 * x * x).toArray();
    boolean stalls = partitions > 1 && dice.nextBoolean();
    int resolution = oneOf(List.of(1, 1, 1000));
    rows = new ArrayList<>();
    for (long arrival = Streams.START; rows.size() < 2500; arrival += dice.nextInt(300)) {
      int partition = dice.nextInt(partitions);
      long time = arrival - (long) (transit[partition] * Math.exp(dice.nextGaussian()));
      if (!stalls || partition > 0 || arrival / 1000 % 100 < 15) {
        rows.add(
            new Row(time - time % resolution, arrival, "p" + partition, "k" + dice.nextInt(9)));
      }
    }
    Windows windows = Windows.parse(oneOf(WINDOWS));
    PeerEngine engine =
        dice.nextBoolean()
            ? null
            : windows instanceof Windows.Session
                ? PeerEngine.FLINK
                : oneOf(List.of(PeerEngine.values()));
    Duration lateness =
        Duration.ofMillis(
            engine == null || engine == PeerEngine.FLINK ? oneOf(List.of(0, 0, 700, 5000)) : 0);
    boolean partitioned = dice.nextInt(3) > 0;
    List<String> declared = partitioned && dice.nextBoolean() ? List.of("p0") : List.of();
    question =
        new Question(
            windows,
            lateness,
            oneOf(List.of(0.001, 0.01, 0.05)),
            dice.nextBoolean(),
            partitioned ? Partitioning.COLUMN : Partitioning.NONE,
            declared,
            null,
            engine == null
                ? null
                : new PeerJob(engine, windows, lateness, declared, 1 + dice.nextInt(50), null));
  }

  private static void assertConfirms(long lost, LossCurve curve, long delay) {
    if (curve.isExactAt(delay)) {
      assertThat(lost).as("lost at %d ms", delay).isEqualTo(curve.lostAt(delay));
    } else {
      assertThat(lost).as("lost at %d ms", delay).isLessThanOrEqualTo(curve.lostAt(delay));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachEnginesDelayMeetsTheBudgetUnderItsOwnRule(int seed) {
    generate(seed);
    boolean hasSessions = question.windows() instanceof Windows.Session;
    Advice advice = Streams.tune(rows, question);

    for (PeerEngine engine :
        hasSessions ? List.of(PeerEngine.FLINK) : List.of(PeerEngine.values())) {
      boolean isFlink = engine == PeerEngine.FLINK;
      PeerJob asked = question.peer();
      PeerJob job =
          new PeerJob(
              engine,
              question.windows(),
              isFlink ? question.lateness() : Duration.ZERO,
              question.declared(),
              asked != null && asked.engine() == PeerEngine.SPARK ? asked.batchRows() : 1,
              isFlink ? advice.idleTimeout().orElse(null) : null);
      DelayChoice choice = advice.byEngine().get(engine);
      long lost = Streams.lateInAudit(rows, question, job, choice.delayMillis());
      assertThat(lost).as(engine.title()).isLessThanOrEqualTo(advice.allowed());
      assertThat(choice.isExact() || hasSessions).isTrue();
      assertConfirms(lost, choice.curve(), choice.delayMillis());
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theCurveAndTheLearnedDelayAreWhatARunLoses(int seed) {
    generate(seed);
    Advice advice = Streams.tune(rows, question);
    LossCurve curve = advice.recommended().curve();
    List<Long> stops = curve.roundDelaysWith(advice.delayMillis());

    assertThat(stops).allMatch(curve::isExactAt);
    assertThat(advice.recommended().lost()).isLessThanOrEqualTo(advice.allowed());
    for (long delay :
        List.of(
            advice.delayMillis(),
            oneOf(stops),
            oneOf(curve.exactDelays()),
            (long) dice.nextInt(9000))) {
      long lost =
          question.peer() == null
              ? Streams.lateInEngine(rows, question, delay, false, null)
              : Streams.lateInAudit(rows, question, question.peer(), delay);
      assertConfirms(lost, curve, delay);
    }
    Ledger learned =
        Streams.run(
            rows,
            question,
            WatermarkStrategy.budget(question.budget()),
            question.isPartitioned(),
            advice.idleTimeout().orElse(null));
    assertThat(advice.learned().orElseThrow().lost()).isEqualTo(learned.late());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRowFromTheFutureIsFoundAnywhereAndItsRemedyWorks(int seed) {
    generate(seed);
    int index = seed == 0 ? 0 : dice.nextInt(rows.size() - 5);
    Row row = rows.get(index);
    rows.set(index, new Row(4_070_000_000_000L, row.arrival(), row.partition(), row.key()));

    Advice advice = Streams.tune(rows, question);

    assertThat(advice.findings())
        .filteredOn(finding -> finding.kind() == Finding.Kind.FUTURE_TIMESTAMP)
        .map(finding -> finding.row().orElseThrow())
        .containsExactly(index + 1L);
    Advice mended = advice.leading();
    WatermarkStrategy fixed =
        WatermarkStrategy.bounded(Duration.ofMillis(mended.oneWatermark().delayMillis()));
    Ledger guarded = Streams.run(rows, mended.question(), fixed, false, null);
    assertThat(guarded.future()).isEqualTo(1);
    assertThat(guarded.late()).isEqualTo(mended.oneWatermark().lost());
    assertThat(mended.delayMillis()).isLessThan(300_000);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theLongestSilenceIsTheLongestTimeBetweenAPartitionsRows(int seed) {
    generate(seed);
    int half = rows.size() / 2;
    long night = dice.nextInt(40_000_000);
    rows.subList(half, rows.size())
        .replaceAll(
            row -> new Row(row.time() + night, row.arrival() + night, row.partition(), row.key()));

    for (PartitionProfile partition :
        Streams.tune(rows, Streams.question("tumbling:1s", true, true)).profile().partitions()) {
      List<Long> heard =
          new ArrayList<>(
              rows.stream()
                  .filter(row -> row.partition().equals(partition.name()))
                  .map(Row::arrival)
                  .toList());
      heard.add(rows.get(rows.size() - 1).arrival());
      assertThat(partition.longestSilenceMillis())
          .isEqualTo(
              IntStream.range(1, heard.size())
                  .mapToLong(i -> heard.get(i) - heard.get(i - 1))
                  .max()
                  .orElseThrow());
    }
  }
}
