package dev.tidemark.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LateEventHandlerTest {
  private static final LateEventConfig SILENT = LateEventConfig.defaults().withLogLateEvents(false);

  @Test
  void averagesOverAcceptedEventsOnly() {
    LateEventHandler handler = new LateEventHandler(SILENT);

    assertThat(
            LongStream.of(5000, 10_000, 80_000).mapToObj(late -> handler.handleLateEvent(late, 0)))
        .containsExactly(true, true, false);
    assertThat(handler.getStats()).isEqualTo(new LateEventStats(2, 1, 7500));

    handler.resetStats();
    assertThat(handler.getStats()).isEqualTo(new LateEventStats(0, 0, 0));
  }

  @Test
  void acceptsExactlyTheAllowedLateness() {
    LateEventHandler handler = new LateEventHandler(SILENT);

    assertThat(handler.handleLateEvent(60_000, 0)).isTrue();
    assertThat(handler.handleLateEvent(60_001, 0)).isFalse();
    assertThatIllegalArgumentException().isThrownBy(() -> handler.handleLateEvent(-1, 0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void logsAndReportsOnlyWhenAskedTo(boolean on) {
    List<String> heard = new ArrayList<>();
    Logger logger = Logger.getLogger(LateEventHandler.class.getName());
    logger.setFilter(
        record -> {
          heard.add(record.getLevel() + " " + record.getMessage());
          return false;
        });
    try {
      new LateEventHandler(
              new LateEventConfig(Duration.ZERO, on, on),
              (lateness, partition, accepted) ->
                  heard.add(lateness + "@" + partition + " " + accepted))
          .handleLateEvent(5, 3);
    } finally {
      logger.setFilter(null);
    }

    assertThat(heard)
        .isEqualTo(
            on
                ? List.of(
                    "WARNING Dropped an event of partition 3 that is 5 ms late (0 ms are allowed)",
                    "5@3 false")
                : List.of());
  }

  @Test
  void losesNoCountBetweenThreads() {
    LateEventHandler handler = new LateEventHandler(SILENT);

    IntStream.range(0, 200_000)
        .parallel()
        .forEach(i -> handler.handleLateEvent(i % 2 == 0 ? 10 : 70_000, 0));

    assertThat(handler.getStats()).isEqualTo(new LateEventStats(100_000, 100_000, 10));
  }
}
