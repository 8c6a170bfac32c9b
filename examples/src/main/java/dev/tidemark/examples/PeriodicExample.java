package dev.tidemark.examples;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.PeriodicWatermark;
import dev.tidemark.core.PeriodicWatermarkConfig;
import dev.tidemark.core.WatermarkGenerator;
import java.time.Duration;

/** At most one watermark a second, however many events come. */
public final class PeriodicExample {
  private PeriodicExample() {}

  public static void main(String[] args) {
    ManualClock clock = new ManualClock();
    WatermarkGenerator generator =
        PeriodicWatermark.builder(PeriodicWatermarkConfig.defaults()).clock(clock).build();

    for (long time = 10_000; time < 12_000; time += 100) {
      generator.onEvent(time, 0);
      clock.advance(Duration.ofMillis(100));
      generator.onPeriodicCheck().ifPresent(System.out::println);
    }
  }
}
