package dev.tidemark.core.strategy;

import static dev.tidemark.core.strategy.Replays.hindsightDelay;
import static dev.tidemark.core.strategy.Replays.inArrivalOrder;
import static dev.tidemark.core.strategy.Replays.replay;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.strategy.Replays.Event;
import dev.tidemark.core.strategy.Replays.Outcome;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A budget that is told who sent each event. */
class BudgetSendersTest {
  private static final WatermarkStrategy ONE_PERCENT = WatermarkStrategy.budget(0.01);

  private final Random dice = new Random(1);

  /** Ten devices take turns to report once a second. */
  private Stream<Event> devices(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              long transit = (long) Math.min(900, 100 * Math.exp(dice.nextGaussian()));
              return new Event(100L * i, 100L * i + transit, 0, i % 10);
            });
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.001, 0.01, 0.05})
  void regularSendersHalveTheWait(double budget) {
    List<Event> events = inArrivalOrder(devices(30_000));

    Outcome outcome = replay(events, WatermarkStrategy.budget(budget), 1, true);

    assertThat(outcome.loss()).isLessThanOrEqualTo(budget);
    assertThat(outcome.meanLag()).isLessThan(0.5 * (double) hindsightDelay(events, budget, 1));
  }

  @Test
  void aSenderThatStopsDoesNotHoldTheWatermark() {
    List<Event> events =
        inArrivalOrder(
            devices(10_000).filter(event -> event.sender() != 3 || event.time() < 900_000));

    assertThat(replay(events, ONE_PERCENT, 1, true).lastLag()).isLessThan(1000);
  }

  @Test
  void aSenderWhoseClockIsYearsBehindLosesOnlyItsOwnEvents() {
    Stream<Event> behind =
        IntStream.range(0, 100)
            .mapToObj(i -> new Event(20_000L * i - 100_000_000_000L, 20_000L * i + 5000, 0, 99));
    List<Event> events = inArrivalOrder(Stream.concat(devices(20_000), behind));

    Outcome outcome = replay(events, ONE_PERCENT, 1, true);

    assertThat(outcome.loss()).isLessThanOrEqualTo(0.01);
    assertThat(outcome.meanLag()).isLessThan(0.5 * (double) hindsightDelay(events, 0.01, 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30, 1_000_000})
  void sendersThatTellNothingDoLittleHarm(int senders) {
    List<Event> events =
        inArrivalOrder(
            IntStream.range(0, 20_000)
                .mapToObj(
                    i ->
                        new Event(
                            100L * i,
                            100L * i + (long) (2000 * dice.nextExponential()),
                            0,
                            dice.nextInt(senders))));

    Outcome with = replay(events, ONE_PERCENT, 1, true);
    Outcome without =
        replay(events.stream().map(Event::withoutSender).toList(), ONE_PERCENT, 1, true);

    assertThat(with.loss()).isLessThanOrEqualTo(0.01);
    assertThat(with.meanLag()).isLessThan(1.05 * without.meanLag());
  }

  @Test
  void aMillionSendersTakeNoMoreMemoryThanTheFirstFew() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    WatermarkGenerator generator = WatermarkGenerator.of(ONE_PERCENT);
    observeNewSenders(generator, 0, 100_000);

    long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
    observeNewSenders(generator, 100_000, 1_100_000);

    assertThat(threads.getCurrentThreadAllocatedBytes() - allocatedBefore).isLessThan(50_000);
    assertThat(generator.snapshot().length).isLessThan(200_000);
  }

  private void observeNewSenders(WatermarkGenerator generator, int first, int end) {
    for (long sender = first; sender < end; sender++) {
      long time = sender - dice.nextInt(4000);
      generator.observe(time, 0, time + 1, false, sender);
    }
  }
}
