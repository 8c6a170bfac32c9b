package dev.tidemark.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatermarkTest {
  @Test
  void comparesWithTimesAndOtherWatermarks() {
    Watermark watermark = Watermark.of(1000);

    assertThat(watermark.isBefore(1001)).isTrue();
    assertThat(watermark.isBefore(1000)).isFalse();
    assertThat(watermark.isAfter(999)).isTrue();
    assertThat(watermark.isAfter(1000)).isFalse();
    assertThat(watermark).isStrictlyBetween(Watermark.MIN, Watermark.MAX);
  }

  @Test
  void floorsAndSaturatesInstants() {
    assertThat(Watermark.fromInstant(Instant.ofEpochSecond(-1, 999_999_999)))
        .isEqualTo(Watermark.of(-1));
    assertThat(Watermark.fromInstant(Instant.MIN).isMin()).isTrue();
    assertThat(Watermark.fromInstant(Instant.MAX).isMax()).isTrue();
    assertThat(Watermark.fromInstant(Watermark.MIN.toInstant())).isEqualTo(Watermark.MIN);
  }

  @Test
  void printsReadably() {
    assertThat(List.of(Watermark.MIN, Watermark.of(1500), Watermark.MAX))
        .hasToString("[Watermark(MIN), Watermark(1970-01-01T00:00:01.500Z), Watermark(MAX)]");
  }
}
