package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A row comes every second. From row 1,000 to 1,300 host 3 is a minute behind, and the watermark
 * waits for it from row 1,200 on.
 */
class StandaloneBudgetWatchTest {
  private static final int ROWS = 2000;
  private static final int SAVED_AT = 1100;
  private static final Schema SCHEMA = Schema.ofFields(List.of("host"), List.of());

  private static StandaloneBudgetWatch newWatch() {
    WatermarkSettings settings =
        new WatermarkSettings(
            WatermarkStrategy.budget(0.01), List.of(), null, null, false, "host", null);
    return new StandaloneBudgetWatch(
        new Node.Input(new InputSpec("in", settings, TimeBase.WALL_CLOCK), SCHEMA));
  }

  private static StandaloneBudgetWatch feed(StandaloneBudgetWatch watch, int from, int to) {
    SenderColumn column = new SenderColumn(SCHEMA, 0);
    Batch batch = new Batch(SCHEMA);
    for (int row = from; row < to; row++) {
      long time = 1000L * row - (row % 5 == 3 && row >= 1000 && row < 1300 ? 60_000 : 0);
      long watermark = 1000L * row - (row >= 1200 && row < 1300 ? 61_000 : 1000);
      batch.resetToOneRow(time);
      batch.texts(0).set(0, "host " + row % 5);
      watch.onRow(batch, 0, column.numberAt(batch, 0), time + 1, watermark);
    }
    return watch;
  }

  @Test
  void theSenderAndTheStretchAreNamed() {
    BudgetOutcome outcome = feed(newWatch(), 0, ROWS).outcome();

    assertThat(outcome.lateSenders()).containsExactly(new BudgetOutcome.Sender("host 3", 1));
    assertThat(outcome.whyMissed().orElseThrow()).contains("bursts", "went from 1970-01-01T00:18:");
    assertThat(outcome.longWait(0).orElseThrow().cause())
        .containsSubsequence(
            "but up to 1m", "from 1970-01-01T00:19:5", "to 1970-01-01T00:21:4", "sender 'host 3'");
    assertThat(outcome.longWait(3_600_000)).isEmpty();
  }

  @Test
  void theStoredStateOfVersionOneGoesOnAsIfUninterrupted() throws IOException {
    StandaloneBudgetWatch restored = newWatch();
    Stored.fromBytes(
        Files.readAllBytes(Path.of("src/test/resources/budget-watch-1")), restored::restore);

    assertThat(feed(restored, SAVED_AT, ROWS).outcome())
        .isEqualTo(feed(newWatch(), 0, ROWS).outcome());
  }
}
