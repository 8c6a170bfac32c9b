package dev.tidemark.core.strategy;

import static dev.tidemark.core.strategy.Replays.hindsightDelay;
import static dev.tidemark.core.strategy.Replays.inArrivalOrder;
import static dev.tidemark.core.strategy.Replays.replay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.Replays.Event;
import dev.tidemark.core.strategy.Replays.Outcome;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A budget of 1% on streams that start badly, burst, flood, or change for good. */
@ParameterizedClass
@ValueSource(ints = {1, 2, 3})
class BudgetUpsetsTest {
  private static final double BUDGET = 0.01;
  private static final double HOUR = 3_600_000;

  private final Random dice;

  BudgetUpsetsTest(int seed) {
    dice = new Random(seed);
  }

  /** Events arrive ten to the second, each after the transit that its position gives. */
  private static List<Event> arriving(int count, IntToDoubleFunction transit) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Event(100L * i - (long) transit.applyAsDouble(i), 100L * i, 0))
        .toList();
  }

  private double usualTransit() {
    return 300 * dice.nextExponential();
  }

  private static void assertHeld(List<Event> events, double mostTimesHindsight) {
    for (boolean withArrivals : List.of(true, false)) {
      Outcome outcome = replay(events, WatermarkStrategy.budget(BUDGET), 1, withArrivals);

      assertThat(outcome.loss()).isLessThanOrEqualTo(BUDGET);
      assertThat(outcome.meanLag())
          .isLessThan(mostTimesHindsight * (double) hindsightDelay(events, BUDGET, 1));
    }
  }

  @Test
  void aBadStartIsForgotten() {
    assertHeld(arriving(20_000, i -> i < 60 ? HOUR * dice.nextDouble() : usualTransit()), 1.6);
  }

  @Test
  void aBurstThatNoDelayWouldSaveIsNotChased() {
    assertHeld(arriving(20_000, i -> i >= 3000 && i < 3080 ? HOUR : usualTransit()), 1.6);
  }

  @Test
  void rareStragglersAreGivenUp() {
    assertHeld(arriving(20_000, i -> dice.nextInt(250) == 0 ? 10 * HOUR : usualTransit()), 1.6);
  }

  @Test
  void aDebtThatCannotBeRepaidDoesNotStallTheStream() {
    List<Event> events = arriving(20_000, i -> i >= 3000 && i < 4000 ? HOUR : usualTransit());

    Outcome outcome = replay(events, WatermarkStrategy.budget(BUDGET), 1, true);

    assertThat(outcome.loss()).isBetween(0.05, 0.055);
    assertThat(outcome.lastLag()).isLessThan(3000);
  }

  @Test
  void aRegimeThatEndsIsLetGo() {
    assertHeld(arriving(30_000, i -> usualTransit() * (i < 6000 ? 30 : 1)), 0.7);
  }

  @Test
  void aRegimeThatBeginsAfterALongCalmIsFollowedAtOnce() {
    Stream<Event> events =
        IntStream.range(0, 60_000)
            .mapToObj(
                i ->
                    new Event(
                        1000L * i,
                        1000L * i + (long) (usualTransit() * (i < 40_000 ? 1 : 300)),
                        0));

    assertHeld(inArrivalOrder(events), 1.0);
  }

  /** A host stamps 3,000 events in three seconds and takes 15 to deliver them. */
  @Test
  void promptEventsDoNotCarryTheWatermarkOverAFlood() {
    Stream<Event> prompt =
        IntStream.range(0, 3000)
            .mapToObj(i -> new Event(500L * i, 500L * i + (long) usualTransit(), 0));
    Stream<Event> flood =
        IntStream.range(0, 3000).mapToObj(i -> new Event(900_000 + i, 900_000 + 5L * i, 0));

    assertHeld(inArrivalOrder(Stream.concat(prompt, flood)), 0.6);
  }
}
