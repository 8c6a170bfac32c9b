package dev.tidemark.examples;

import dev.tidemark.core.EventWatermarks;
import dev.tidemark.core.PunctuatedWatermark;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkGenerator;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The four ways for particular events to move the watermark. */
public final class PunctuatedExample {
  private PunctuatedExample() {}

  record Message(long millis, boolean endsBatch) {}

  public static void main(String[] args) {
    show("every third event", PunctuatedWatermark.everyNEvents(3));
    show("ten-second boundary", PunctuatedWatermark.onTimestampBoundary(Duration.ofSeconds(10)));
    show(
        "own function",
        new PunctuatedWatermark(
            (time, partition) ->
                time % 8_000 == 0 ? Optional.of(Watermark.of(time)) : Optional.empty()));

    EventWatermarks<Message> markers =
        PunctuatedWatermark.onMarkers(Message::millis, Message::endsBatch);
    for (Message message : List.of(new Message(1_000, false), new Message(2_000, true))) {
      markers.onEvent(message).ifPresent(watermark -> System.out.println("marker: " + watermark));
    }
  }

  private static void show(String name, WatermarkGenerator generator) {
    for (long time : new long[] {5_000, 8_000, 15_000}) {
      generator
          .onEvent(time, 0)
          .ifPresent(watermark -> System.out.println(name + ": " + watermark));
    }
  }
}
