package dev.tidemark.examples;

import dev.tidemark.core.BoundedOutOfOrdernessWatermark;
import dev.tidemark.core.LateEventConfig;
import dev.tidemark.core.LateEventHandler;
import dev.tidemark.core.WatermarkGenerator;
import java.time.Duration;

/** Deciding about late events in a program that has no windows. */
public final class LateEventsExample {
  private LateEventsExample() {}

  public static void main(String[] args) {
    WatermarkGenerator generator = new BoundedOutOfOrdernessWatermark(Duration.ofSeconds(5));
    LateEventHandler late =
        new LateEventHandler(
            LateEventConfig.defaults().withAllowedLateness(Duration.ofSeconds(10)),
            (latenessMs, partition, accepted) ->
                System.out.println(
                    latenessMs + " ms late, " + (accepted ? "accepted" : "dropped")));

    for (long time : new long[] {60_000, 57_000, 50_000, 20_000}) {
      if (generator.isLateEvent(time)) {
        late.handleLateEvent(generator.getLateness(time), 0);
      }
      generator.onEvent(time, 0);
    }
    System.out.println(late.getStats());
  }
}
