package dev.tidemark.examples;

import dev.tidemark.core.BoundedOutOfOrdernessWatermark;
import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import java.time.Duration;

/** A fixed delay over two partitions, one of which goes silent. */
public final class BoundedExample {
  private BoundedExample() {}

  public static void main(String[] args) {
    ManualClock clock = new ManualClock();
    WatermarkGenerator generator =
        BoundedOutOfOrdernessWatermark.builder(Duration.ofSeconds(5))
            .partitions(0, 1)
            .idleTimeout(Duration.ofMinutes(1))
            .clock(clock)
            .build();

    generator.onEvent(20_000, 0);
    System.out.println(generator.status());

    generator.onEvent(10_000, 1).ifPresent(System.out::println);
    clock.advance(Duration.ofSeconds(40));
    generator.onEvent(60_000, 0);
    System.out.println(generator.status());

    clock.advance(Duration.ofSeconds(21));
    generator.onPeriodicCheck().ifPresent(System.out::println);
    System.out.println("idle: " + generator.idlePartitions());
  }
}
