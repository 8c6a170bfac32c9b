package dev.tidemark.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private final ManualClock clock = new ManualClock(0);
  private final WatermarkGenerator generator =
      WatermarkGenerator.builder(WatermarkStrategy.bounded(Duration.ZERO))
          .idleTimeout(Duration.ofSeconds(30))
          .advanceWhenQuiet()
          .clock(clock)
          .build();

  @Test
  void aPartitionWithUnreadEventsIsNeitherIdleNorQuiet() {
    generator.onEvent(100, 0);
    generator.onEvent(100, 1);
    clock.advanceTo(60_000);
    generator.setBacklog(1, true);
    generator.restore(generator.snapshot());
    generator.onEvent(200, 0);

    assertThat(generator.isLateEvent(101)).isFalse();
    assertThat(generator.status().reason()).isEqualTo(WatermarkStatus.Reason.BACKLOG);

    generator.setBacklog(1, false);
    clock.advanceTo(91_000);
    assertThat(generator.idlePartitions()).contains(1);
  }

  @Test
  void theEndOfABacklogDoesNotEndAPause() {
    generator.setBacklog(7, true);
    generator.pausePartition(7);
    generator.setBacklog(7, false);

    assertThat(generator.status().reason()).isEqualTo(WatermarkStatus.Reason.PAUSED);
  }
}
