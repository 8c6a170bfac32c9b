package dev.tidemark.core;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each sample was taken after the first 200 events of {@link #observe}. It must always restore. */
class BudgetSnapshotTest {
  private static final WatermarkStrategy STRATEGY =
      WatermarkStrategy.parse("clamp(budget:5%,max=1m)");

  private static void observe(WatermarkGenerator generator, int first, int end) {
    for (int i = first; i < end; i++) {
      long time = 10L * i - i * 7 % 20;
      generator.observe(time, i % 2, time + 1, false, i % 4);
    }
  }

  private static WatermarkGenerator restored(int version) throws IOException {
    WatermarkGenerator generator = WatermarkGenerator.of(STRATEGY);
    try (InputStream sample =
        BudgetSnapshotTest.class.getResourceAsStream("/budget-snapshot-" + version)) {
      generator.restore(requireNonNull(sample).readAllBytes());
    }
    return generator;
  }

  @ParameterizedTest
  @CsvSource({"1, 1974", "2, 1974"})
  void aSampleKeepsItsWatermarkAndGoesOn(int version, long watermark) throws IOException {
    WatermarkGenerator generator = restored(version);
    assertThat(generator.currentWatermark()).isEqualTo(Watermark.of(watermark));

    generator.restore(generator.snapshot());
    observe(generator, 200, 300);

    assertThat(generator.currentWatermark().timestamp()).isBetween(2900L, 2990L);
  }

  @Test
  void versionOneLearnsAnewAndVersionTwoDoesNot() throws IOException {
    WatermarkGenerator one = restored(1);
    WatermarkGenerator two = restored(2);

    observe(one, 200, 210);
    observe(two, 200, 210);

    assertThat(one.currentWatermark()).isEqualTo(Watermark.of(1974));
    assertThat(two.currentWatermark().timestamp()).isGreaterThan(2050);
  }

  /** Fast enough to be sampled, with floods, and with more senders than are tracked. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void restoringChangesNothingOnAFastStream(int seed) {
    Random dice = new Random(seed);
    ManualClock clock = new ManualClock();
    GeneratorBuilder<WatermarkGenerator> builder =
        WatermarkGenerator.builder(STRATEGY).clock(clock);
    WatermarkGenerator steady = builder.build();
    WatermarkGenerator restored = builder.build();

    for (int i = 0; i < 30_000; i++) {
      clock.advanceTo(i);
      long time = i / 3000 % 3 == 2 ? i - i % 3000 / 2 : i - dice.nextInt(2000);
      long sender = dice.nextInt(dice.nextBoolean() ? 5 : 5000);

      assertThat(restored.observe(time, 0, time + 1, false, sender))
          .isEqualTo(steady.observe(time, 0, time + 1, false, sender));
      if (dice.nextInt(300) == 0) {
        restored.restore(restored.snapshot());
      }
    }
    assertThat(restored.snapshot()).isEqualTo(steady.snapshot());
    assertThat(steady.currentWatermark().timestamp()).isGreaterThan(25_000);
  }
}
