package dev.tidemark.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SnapshotTest {
  private static final WatermarkStrategy BOUNDED = WatermarkStrategy.parse("bounded:5s");

  /** Version 1: every:3 after 1000, 2000, 3000 and 4000 on partition 7. It must always restore. */
  private static final String VERSION_1 =
      "VE1XTQAAAAEAAAAHZXZlcnk6MwAAAAAAAAu4AAAAAAAAD6ABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAu4AAAA"
          + "AQAAAAcABkFDVElWRQEAAAAAAAALuAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQAAAAAAAAu4AAAAAAAAAAAA"
          + "AAAAAAAAAMIpQlk=";

  static Stream<Arguments> strategies() {
    return Stream.of(
            "bounded:2s",
            "every:3",
            "boundary:1s",
            "marker",
            "percentile:90",
            "budget:5%",
            "min(every:3,max(budget:5%,marker))",
            "per-partition(1=clamp(budget:5%,min=1s,max=2s),*=percentile:99)")
        .flatMap(text -> Stream.of(Arguments.of(text, true), Arguments.of(text, false)));
  }

  @ParameterizedTest
  @MethodSource("strategies")
  void restoringAfterEveryEventChangesNothing(String strategy, boolean emitPerEvent) {
    ManualClock clock = new ManualClock();
    GeneratorBuilder<WatermarkGenerator> builder =
        WatermarkGenerator.builder(WatermarkStrategy.parse(strategy))
            .partitions(0, 1)
            .idleTimeout(Duration.ofSeconds(3))
            .maxFuture(Duration.ofSeconds(10))
            .advanceWhenQuiet()
            .emitPerEvent(emitPerEvent)
            .clock(clock);
    WatermarkGenerator steady = builder.build();
    WatermarkGenerator restored = builder.build();
    Random dice = new Random(1);

    for (int step = 0; step < 2000; step++) {
      clock.advance(Duration.ofMillis(dice.nextInt(50) == 0 ? 4000 : dice.nextInt(200)));
      long time = clock.millis() + (dice.nextInt(100) == 0 ? 60_000 : -dice.nextInt(3000));
      int partition = dice.nextInt(step < 1000 && !emitPerEvent ? 1 : 5);
      long sender = dice.nextInt(40);
      Function<WatermarkGenerator, Object> action =
          switch (dice.nextInt(6)) {
            case 0 -> WatermarkGenerator::onPeriodicCheck;
            case 1 -> generator -> generator.onMarker(time, partition);
            case 2, 3 -> generator -> generator.observe(time, partition, time + 1, false, sender);
            default -> generator -> generator.onEvent(time, partition);
          };

      assertThat(action.apply(restored)).isEqualTo(action.apply(steady));
      byte[] snapshot = restored.snapshot();
      restored = builder.build();
      restored.restore(snapshot);
      assertThat(restored.status()).usingRecursiveComparison().isEqualTo(steady.status());
    }
    assertThat(steady.currentWatermark().timestamp()).isPositive();
  }

  @Test
  void theWatermarkIsBackAtOnceAndDowntimeIsNotSilence() {
    ManualClock clock = new ManualClock();
    GeneratorBuilder<WatermarkGenerator> builder =
        WatermarkGenerator.builder(BOUNDED).idleTimeout(Duration.ofSeconds(1)).clock(clock);
    WatermarkGenerator before = builder.build();
    before.onEvent(17_000, 0);
    byte[] snapshot = before.snapshot();

    clock.advance(Duration.ofDays(1));
    WatermarkGenerator after = builder.build();
    after.restore(snapshot);

    assertThat(after.currentWatermark()).isEqualTo(Watermark.of(12_000));
    assertThat(after.idlePartitions()).isEmpty();
    assertThat(after.onEvent(7_000, 0)).isEmpty();
  }

  @Test
  void versionOneRestores() {
    WatermarkGenerator generator = PunctuatedWatermark.everyNEvents(3);

    generator.restore(Base64.getDecoder().decode(VERSION_1));

    assertThat(generator.partitionWatermark(7)).isEqualTo(Watermark.of(3000));
    assertThat(generator.onEvent(5000, 7)).isEmpty();
    assertThat(generator.onEvent(6000, 7)).contains(Watermark.of(6000));
  }

  @Test
  void anyDamageIsRefusedAndLeavesTheGeneratorAsItWas() {
    WatermarkGenerator generator = WatermarkGenerator.of(BOUNDED);
    byte[] snapshot = generator.snapshot();
    generator.onEvent(9_000, 0);

    for (int i = 0; i < snapshot.length; i++) {
      byte[] flipped = snapshot.clone();
      flipped[i] ^= 0x10;
      byte[] cut = Arrays.copyOf(snapshot, i);
      assertThatIllegalArgumentException().isThrownBy(() -> generator.restore(flipped));
      assertThatIllegalArgumentException().isThrownBy(() -> generator.restore(cut));
    }
    assertThat(generator.currentWatermark()).isEqualTo(Watermark.of(4_000));
  }

  @Test
  void aNewerVersionAndAnotherStrategyAreNamed() {
    byte[] snapshot = WatermarkGenerator.of(BOUNDED).snapshot();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> PunctuatedWatermark.everyNEvents(3).restore(snapshot))
        .withMessageContainingAll("bounded:5s", "every:3");
    snapshot[7] = 99;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WatermarkGenerator.of(BOUNDED).restore(snapshot))
        .withMessageContainingAll("version 99", "upgrade");
  }
}
