package dev.tidemark.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tidemark.core.WatermarkStatus.Reason;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionsTest {
  private final ManualClock clock = new ManualClock();
  private final GeneratorBuilder<WatermarkGenerator> builder =
      WatermarkGenerator.builder(WatermarkStrategy.bounded(Duration.ofSeconds(5))).clock(clock);

  private static void feed(WatermarkGenerator generator, int partition, long... seconds) {
    for (long second : seconds) {
      generator.onEvent(1000 * second, partition);
    }
  }

  private static long seconds(WatermarkGenerator generator) {
    return generator.currentWatermark().timestamp() / 1000;
  }

  private void at(long second) {
    clock.advanceTo(1000 * second);
  }

  @Test
  void declaredPartitionsHoldFromTheStart() {
    WatermarkGenerator generator = builder.partitions(0, 1, 2).build();

    feed(generator, 0, 10, 15, 20);
    feed(generator, 1, 5, 8, 12);
    assertThat(generator.currentWatermark().isMin()).isTrue();
    assertThat(generator.status().holder()).hasValue(2);
    assertThat(generator.status().reason()).isEqualTo(Reason.NEVER_SPOKE);

    feed(generator, 2, 18, 22);
    assertThat(IntStream.range(0, 3).mapToObj(p -> generator.partitionWatermark(p).timestamp()))
        .containsExactly(15_000L, 7_000L, 17_000L);
    assertThat(seconds(generator)).isEqualTo(7);
    assertThat(generator.status())
        .hasToString("held by partition 1, which is 10s behind the fastest");
  }

  @Test
  void othersJoinAtTheirFirstEvent() {
    WatermarkGenerator generator = builder.build();

    feed(generator, 0, 10);
    feed(generator, 1, 30, 12);
    feed(generator, 0, 40);

    assertThat(seconds(generator)).isEqualTo(25);
  }

  @Test
  void aPartitionIsIdleOnlyAfterMoreThanTheTimeout() {
    WatermarkGenerator generator = builder.idleTimeout(Duration.ofSeconds(60)).build();
    feed(generator, 0, 10);
    feed(generator, 1, 20);

    at(60);
    feed(generator, 1, 80);
    assertThat(generator.idlePartitions()).isEmpty();
    assertThat(generator.status().reason()).isEqualTo(Reason.QUIET);
    assertThat(generator.status().silentFor()).hasSeconds(60);

    at(61);
    assertThat(generator.idlePartitions()).containsExactly(0);
    assertThat(generator.activePartitions()).containsExactly(1);
    assertThat(generator.onPeriodicCheck()).contains(Watermark.of(75_000));
  }

  @Test
  void silenceOfADeclaredPartitionCountsFromTheFirstEvent() {
    WatermarkGenerator generator =
        builder.partitions(0, 1).idleTimeout(Duration.ofSeconds(10)).build();

    at(1000);
    feed(generator, 0, 20);

    assertThat(generator.activePartitions()).containsExactly(0, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void whenAllAreIdleTheHighestWinsInEitherOrder(int first) {
    WatermarkGenerator generator =
        builder.partitions(0, 1).idleTimeout(Duration.ofSeconds(30)).build();
    feed(generator, first, first == 0 ? 50 : 40);
    at(1);
    feed(generator, 1 - first, first == 0 ? 40 : 50);

    at(100);

    assertThat(generator.onPeriodicCheck()).contains(Watermark.of(45_000));
    assertThat(generator.status().reason()).isEqualTo(Reason.NO_ACTIVE_PARTITION);
  }

  @Test
  void aReturningPartitionHoldsAtOnceButCannotLower() {
    WatermarkGenerator generator = builder.idleTimeout(Duration.ofSeconds(30)).build();
    feed(generator, 0, 10);
    at(31);
    feed(generator, 1, 50);

    feed(generator, 0, 11);
    feed(generator, 1, 90);

    assertThat(seconds(generator)).isEqualTo(45);
  }

  @Test
  void timeSpentBlockedIsNotSilence() {
    WatermarkGenerator generator =
        builder.partitions(0, 1).idleTimeout(Duration.ofSeconds(30)).build();
    feed(generator, 1, 100);
    feed(generator, 0, 100);

    at(60);
    generator.excuseSilence();
    feed(generator, 0, 200);

    assertThat(generator.isLateEvent(101_000)).isFalse();
  }

  @Test
  void aPauseStopsAPartitionsSilenceWithoutResettingIt() {
    WatermarkGenerator generator = builder.idleTimeout(Duration.ofSeconds(30)).build();
    feed(generator, 0, 10);
    at(20);
    generator.pausePartition(0);

    at(1000);
    assertThat(generator.status().reason()).isEqualTo(Reason.PAUSED);
    generator.resumePartition(0);
    at(1010);
    assertThat(generator.idlePartitions()).isEmpty();
    at(1011);
    assertThat(generator.idlePartitions()).containsExactly(0);
  }

  @Test
  void finishingTheLastPartitionEndsTheStream() {
    WatermarkGenerator generator = builder.partitions(0, 1).build();
    feed(generator, 1, 50);

    assertThat(generator.finishPartition(0)).contains(Watermark.of(45_000));
    assertThatIllegalStateException()
        .isThrownBy(() -> feed(generator, 0, 60))
        .withMessageContaining("has finished");
    assertThat(generator.finishPartition(1)).contains(Watermark.MAX);
  }

  @Test
  void removingTheLastPartitionDoesNot() {
    WatermarkGenerator generator = builder.partitions(0, 1).build();
    feed(generator, 1, 50);

    assertThat(generator.removePartition(0)).contains(Watermark.of(45_000));
    assertThat(generator.removePartition(1)).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> generator.pausePartition(1))
        .withMessageContaining("unknown");
  }

  @Test
  void quietAdvanceFollowsTheClockUnlessPaused() {
    WatermarkGenerator generator = builder.advanceWhenQuiet().build();
    feed(generator, 0, 8);

    at(7);
    assertThat(generator.onPeriodicCheck()).contains(Watermark.of(10_000));
    assertThat(generator.status().isAllQuiet()).isTrue();

    generator.pausePartition(0);
    at(100);
    assertThat(generator.onPeriodicCheck()).isEmpty();
  }

  @Test
  void quietAdvanceLeavesABusyButSlowStreamAlone() {
    WatermarkGenerator generator = builder.advanceWhenQuiet().build();

    for (int i = 0; i < 1000; i++) {
      clock.advance(Duration.ofMillis(500));
      feed(generator, 0, 10);
    }

    assertThat(seconds(generator)).isEqualTo(5);
  }

  @Test
  void aFutureEventMovesNothing() {
    WatermarkGenerator generator = builder.maxFuture(Duration.ofSeconds(60)).build();
    at(100);

    assertThat(generator.isFutureEvent(160_000)).isFalse();
    assertThat(generator.onEvent(160_001, 3)).isEmpty();

    assertThat(generator.activePartitions()).isEmpty();
    assertThat(generator.status().futureEvents()).isEqualTo(1);
  }

  @Test
  void aClockThatStepsBackChangesNothing() {
    AtomicLong millis = new AtomicLong(100_000);
    WatermarkGenerator generator =
        builder
            .clock(() -> Instant.ofEpochMilli(millis.get()))
            .idleTimeout(Duration.ofSeconds(30))
            .build();
    feed(generator, 0, 10);

    millis.set(0);
    generator.onPeriodicCheck();
    millis.set(110_000);

    assertThat(generator.idlePartitions()).isEmpty();
  }

  @Test
  @Timeout(30)
  void anotherThreadSeesTheWatermarkRise() {
    WatermarkGenerator generator = builder.build();
    CompletableFuture<Watermark> seen =
        CompletableFuture.supplyAsync(
            () -> {
              while (generator.currentWatermark().isMin()) {
                Thread.onSpinWait();
              }
              return generator.currentWatermark();
            });

    feed(generator, 0, 10);

    assertThat(seen.join()).isEqualTo(Watermark.of(5_000));
  }
}
