package dev.tidemark.core.internal.learning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SenderFrontierTest {
  private static final double PRICE_MILLIS = 5000;
  private static final double MILLIS_PER_EVENT = 10;

  private final SenderFrontier frontier = new SenderFrontier();

  private void add(long sender, long time) {
    frontier.add(sender, time, PRICE_MILLIS, MILLIS_PER_EVENT);
  }

  /** Ten events that are 100 ms apart, and so a tenth of the stream, the last at 1,000. */
  private void addRegular(long sender) {
    for (long time = 100; time <= 1000; time += 100) {
      add(sender, time);
    }
  }

  @Test
  void aRegularSenderOwesNothingBeforeItsNextTurn() {
    addRegular(7);

    assertThat(frontier.earliestOwed(1050)).isEqualTo(1050);
    assertThat(frontier.earliestOwed(1400)).isBetween(1090L, 1100L);
  }

  @Test
  void aSenderIsAwaitedForItsShareOfThePrice() {
    addRegular(7);

    assertThat(frontier.earliestOwed(1580)).isLessThanOrEqualTo(1100);
    assertThat(frontier.earliestOwed(1601)).isEqualTo(1601);
  }

  @Test
  void aSenderThatIsOutOfOrderIsNotAwaited() {
    addRegular(7);
    add(7, 950);

    assertThat(frontier.earliestOwed(1200)).isEqualTo(1200);
  }

  @Test
  void strangersTakeThePlacesOfTheLongestSilent() {
    for (long stranger = 100; stranger < 100_000; stranger++) {
      add(stranger, 0);
    }
    addRegular(7);
    for (long stranger = 100_000; stranger < 200_000; stranger++) {
      add(stranger, 900);
    }

    assertThat(frontier.earliestOwed(1400)).isBetween(1090L, 1100L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void agreesWithAScanOfAllSenders(int seed) {
    Random dice = new Random(seed);
    long[] senders = dice.longs(1 + dice.nextInt(100)).toArray();
    Map<Long, SenderRhythm> rhythms = new HashMap<>();
    Map<Long, Long> awaitedUntil = new HashMap<>();
    long highest = 0;
    int held = 0;

    for (int i = 0; i < 5000; i++) {
      long sender = senders[dice.nextInt(senders.length)];
      long time = 10L * i - (dice.nextInt(20) == 0 ? dice.nextInt(2000) : 0);
      highest = Math.max(highest, time);
      add(sender, time);

      awaitedUntil.remove(sender);
      SenderRhythm rhythm = rhythms.get(sender);
      if (rhythm == null) {
        rhythms.computeIfAbsent(sender, unused -> new SenderRhythm()).startAt(time);
      } else {
        rhythm.add(time);
        if (rhythm.isInOrder()) {
          double share = Math.min(1, MILLIS_PER_EVENT / rhythm.meanGap());
          awaitedUntil.put(sender, rhythm.nextDue() + (long) (PRICE_MILLIS * share));
        }
      }
      long expected = highest;
      for (Map.Entry<Long, SenderRhythm> known : rhythms.entrySet()) {
        if (awaitedUntil.getOrDefault(known.getKey(), Long.MIN_VALUE) >= highest) {
          expected = Math.min(expected, known.getValue().nextDue());
        }
      }

      assertThat(frontier.earliestOwed(highest)).isEqualTo(expected);
      held += expected < highest ? 1 : 0;
    }
    assertThat(held).isGreaterThan(1000);
  }
}
