package dev.tidemark.advisor.engines;

import dev.tidemark.job.internal.Texts;
import java.util.Locale;

/** An engine whose loss can be worked out. */
public enum PeerEngine {
  FLINK("Flink"),
  KAFKA_STREAMS("Kafka Streams"),
  SPARK("Spark");

  private final String title;

  PeerEngine(String title) {
    this.title = title;
  }

  public static PeerEngine parse(String text) {
    for (PeerEngine engine : values()) {
      if (engine.label().equalsIgnoreCase(text.strip())) {
        return engine;
      }
    }
    throw new IllegalArgumentException(
        Texts.quote(text) + " is not an engine; use flink, kafka-streams or spark");
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String title() {
    return title;
  }
}
