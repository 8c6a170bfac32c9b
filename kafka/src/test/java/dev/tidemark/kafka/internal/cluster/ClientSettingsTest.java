package dev.tidemark.kafka.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientSettingsTest {
  private static Map<String, Object> resolved(ClientSettings settings) {
    return settings.forClient(new TopicAddress("127.0.0.1:1", "t"), Map.of(), Map.of());
  }

  @Test
  void theDefaultsAreWithinTheLimitsThatEventHubsDocuments() {
    Map<String, Object> defaults = resolved(ClientSettings.NONE);

    assertThat((int) defaults.get("connections.max.idle.ms")).isLessThan(240_000);
    assertThat((int) defaults.get("metadata.max.age.ms")).isLessThan(240_000);
    assertThat((int) defaults.get("max.request.size")).isLessThan(1_046_528);
    assertThat((int) defaults.get("request.timeout.ms")).isBetween(30_000, 60_000);
    assertThat(defaults).doesNotContainKey("compression.type");
  }

  @Test
  void theUsersPropertiesWinAndAShortOutageShortensRequests() {
    assertThat(
            resolved(
                ClientSettings.NONE
                    .with("max.request.size", 5_000_000)
                    .with("default.api.timeout.ms", 20_000)))
        .containsEntry("max.request.size", "5000000")
        .containsEntry("request.timeout.ms", 10_000);
  }
}
