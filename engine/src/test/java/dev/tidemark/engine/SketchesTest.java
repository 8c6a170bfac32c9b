package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Windows;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SketchesTest {
  private record Sample(long millis, String user, double latency) {}

  @TempDir Path folder;

  /** In a sliding window, so that the result is merged from slices. */
  private <R> R over(List<Sample> samples, Aggregate<Sample, R> aggregate, int restartEvery) {
    List<WindowResult<R>> results = new ArrayList<>();
    Path state = folder.resolve("state-" + folder.toFile().list().length);
    for (int from = 0; from < samples.size(); from += restartEvery) {
      try (Pipeline<Sample> pipeline =
          Pipeline.builder(Sample::millis)
              .watermarks(WatermarkStrategy.bounded(Duration.ofDays(1)))
              .window(Windows.parse("sliding:4ms/1ms"))
              .checkpoints(state)
              .aggregate(aggregate, results::add)) {
        samples.subList(from, Math.min(samples.size(), from + restartEvery)).forEach(pipeline);
        if (from + restartEvery >= samples.size()) {
          pipeline.finish();
        }
        pipeline.checkpoint("");
      }
    }
    return results.stream()
        .filter(result -> result.start().equals(Instant.EPOCH))
        .findAny()
        .orElseThrow()
        .value();
  }

  private static List<Sample> samples(int count) {
    Random dice = new Random(count);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Sample(
                    dice.nextInt(4),
                    "user-" + dice.nextInt(count),
                    Math.rint(dice.nextExponential() * 1e5) / 100))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 300, 5000, 100_000})
  void distinctCountsAreCloseAndDoNotDependOnRestarts(int count) {
    List<Sample> samples = samples(count);
    long exact = samples.stream().map(Sample::user).distinct().count();
    long estimate = over(samples, Aggregate.distinct(Sample::user), count);

    assertThat((double) estimate)
        .isCloseTo((double) exact, Offset.offset(count <= 300 ? 0 : 0.05 * (double) exact));
    assertThat(over(samples, Aggregate.distinct(Sample::user), 1 + count / 7)).isEqualTo(estimate);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 1000, 5000, 100_000})
  void percentilesAreCloseInRankAndDoNotDependOnRestarts(int count) {
    List<Sample> samples = samples(count);
    double[] sorted = samples.stream().mapToDouble(Sample::latency).sorted().toArray();
    for (int percent : new int[] {0, 10, 50, 75, 99, 100}) {
      Aggregate<Sample, Optional<BigDecimal>> aggregate =
          Aggregate.percentile(percent, Sample::latency);
      BigDecimal estimate = over(samples, aggregate, count).orElseThrow();
      int rank = Math.max(1, (percent * count + 99) / 100) - 1;
      int slack = count <= 1000 ? 0 : count / (percent == 99 ? 1000 : 100);

      assertThat(estimate.doubleValue())
          .as("p" + percent)
          .isBetween(sorted[Math.max(0, rank - slack)], sorted[Math.min(count - 1, rank + slack)]);
      assertThat(over(samples, aggregate, 1 + count / 3)).contains(estimate);
    }
  }

  @Test
  void aPercentileOfFewDifferentValuesIsOneOfThem() {
    List<Sample> samples =
        IntStream.range(0, 9000)
            .mapToObj(i -> new Sample(i % 4, "", i % 10 == 0 ? 500 : 0))
            .toList();

    assertThat(over(samples, Aggregate.percentile(50, Sample::latency), 9000))
        .contains(BigDecimal.ZERO);
    assertThat(over(samples, Aggregate.percentile(99, Sample::latency), 9000))
        .contains(BigDecimal.valueOf(500));
  }

  @Test
  void distinctSkipsOnlyEmptyValuesAndAPercentileSkipsNulls() {
    List<Sample> samples =
        Stream.of("", "-", "N/A", "null", null, "n").map(user -> new Sample(0, user, 0)).toList();

    assertThat(over(samples, Aggregate.distinct(Sample::user), 9)).isEqualTo(4);
    assertThat(over(samples, Aggregate.percentile(50, sample -> null), 9)).isEmpty();
  }
}
