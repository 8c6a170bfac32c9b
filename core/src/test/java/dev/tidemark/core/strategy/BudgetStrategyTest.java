package dev.tidemark.core.strategy;

import static dev.tidemark.core.strategy.Replays.hindsightDelay;
import static dev.tidemark.core.strategy.Replays.replay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.strategy.Replays.Event;
import dev.tidemark.core.strategy.Replays.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The budget on generated streams, beside the best fixed delay chosen with hindsight. */
class BudgetStrategyTest {
  /** Each gives an event's time in transit, from how far through the stream it is. */
  enum Shape {
    STEADY((dice, at) -> 500 * Math.exp(dice.nextGaussian())),
    STEPS((dice, at) -> dice.nextExponential() * ((int) (at * 5) % 2 == 1 ? 5000 : 500)),
    DAILY((dice, at) -> dice.nextExponential() * 2000 * Math.exp(Math.sin(at * 14 * Math.PI))),
    // One sender in fifty goes offline now and then, and delivers everything when it is back.
    OFFLINE_BURSTS(
        (dice, at) ->
            dice.nextExponential() * 500
                + (dice.nextInt(50) == 0 ? Math.max(0, at * 10 % 1 - 0.99) * 1e7 : 0)),
    GROWING_BACKLOG((dice, at) -> dice.nextDouble() * (200 + at * 100_000));

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final BiFunction<Random, Double, Double> transit;

    Shape(BiFunction<Random, Double, Double> transit) {
      this.transit = transit;
    }

    List<Event> events(int count, int partitions) {
      Random dice = new Random(1);
      List<Event> events = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        long time = 100L * i + dice.nextInt(100);
        events.add(
            new Event(
                time,
                time + transit.apply(dice, (double) i / count).longValue(),
                dice.nextInt(partitions)));
      }
      events.removeIf(event -> event.arrival() > 100L * count);
      events.sort(Comparator.comparingLong(Event::arrival));
      return events;
    }
  }

  static Stream<Arguments> shapesAndBudgets() {
    return Stream.of(Shape.values())
        .flatMap(shape -> Stream.of(0.05, 0.01, 0.001).map(budget -> Arguments.of(shape, budget)));
  }

  @ParameterizedTest
  @MethodSource("shapesAndBudgets")
  void holdsTheBudgetWithoutWaitingMuchLongerThanHindsight(Shape shape, double budget) {
    List<Event> events = shape.events(budget < 0.01 ? 200_000 : 40_000, 1);
    double hindsight = (double) hindsightDelay(events, budget, 1);

    for (boolean withArrivals : List.of(true, false)) {
      Outcome outcome = replay(events, WatermarkStrategy.budget(budget), 1, withArrivals);

      assertThat(outcome.loss()).isLessThanOrEqualTo(1.05 * budget);
      assertThat(outcome.meanLag() / hindsight)
          .isLessThan(shape == Shape.STEADY || shape == Shape.OFFLINE_BURSTS ? 1.5 : 1.0);
    }
  }

  @Test
  void theBudgetIsForAllPartitionsTogether() {
    Outcome outcome =
        replay(Shape.STEPS.events(100_000, 8), WatermarkStrategy.budget(0.01), 1, true);

    assertThat(outcome.loss()).isBetween(0.003, 0.01);
  }

  @Test
  void aWindowsSlackIsUsedToWaitLess() {
    List<Event> events = Shape.STEADY.events(60_000, 1);

    Outcome windowed = replay(events, WatermarkStrategy.budget(0.01), 10_000, true);

    assertThat(windowed.loss()).isLessThanOrEqualTo(0.0105);
    assertThat(windowed.meanLag())
        .isLessThan(0.5 * replay(events, WatermarkStrategy.budget(0.01), 1, true).meanLag());
  }

  /** Nothing is lost until the first window ends, and then all of its stragglers at once. */
  @Test
  void aFastStreamDoesNotRelaxDuringItsFirstWindow() {
    Random dice = new Random(1);
    List<Event> events =
        IntStream.range(0, 400_000)
            .mapToObj(i -> new Event(4000 + i / 10 - dice.nextInt(4000), 4000 + i / 10, 0))
            .toList();

    assertThat(replay(events, WatermarkStrategy.budget(0.01), 10_000, true).loss())
        .isLessThanOrEqualTo(0.01);
  }

  @Test
  void givesAWatermarkSoonAndForgetsAStartUpSpike() {
    Random dice = new Random(1);
    List<Event> events =
        IntStream.range(0, 5000)
            .mapToObj(i -> new Event(100L * i - dice.nextInt(i < 50 ? 600_000 : 1000), 100L * i, 0))
            .toList();

    assertThat(replay(events.subList(0, 300), WatermarkStrategy.budget(0.01), 1, true).lastLag())
        .isPositive();
    assertThat(replay(events, WatermarkStrategy.budget(0.01), 1, true).lastLag()).isLessThan(1500);
  }

  @Test
  void anOrderlyStreamIsNotKeptWaiting() {
    List<Event> events =
        IntStream.range(0, 1000).mapToObj(i -> new Event(100L * i, 100L * i + 7, 0)).toList();

    assertThat(replay(events, WatermarkStrategy.budget(0.01), 1, true))
        .isEqualTo(new Outcome(0, 0, 0));
  }

  @Test
  void wildTimesNeitherBreakItNorGrowItsState() {
    Random dice = new Random(1);
    WatermarkGenerator generator = WatermarkGenerator.of(WatermarkStrategy.budget(0.01));

    for (int i = 0; i < 200_000; i++) {
      generator.observe(
          dice.nextLong() >> dice.nextInt(64),
          dice.nextInt(3),
          dice.nextLong(),
          false,
          dice.nextInt(5000));
    }

    assertThat(generator.currentWatermark().isMin()).isFalse();
    assertThat(generator.snapshot().length).isLessThan(2_000_000);
  }

  @Test
  void aPercentileFollowsAStepInDisorder() {
    Random dice = new Random(1);
    List<Event> events =
        IntStream.range(0, 20_000)
            .mapToObj(i -> new Event(10L * i - dice.nextInt(i < 10_000 ? 20_000 : 2000), 0, 0))
            .toList();

    assertThat(
            replay(events.subList(0, 10_000), WatermarkStrategy.percentile(90), 1, false).lastLag())
        .isBetween(15_000L, 20_000L);
    assertThat(replay(events, WatermarkStrategy.percentile(90), 1, false).lastLag())
        .isBetween(1500L, 2000L);
  }
}
