package dev.tidemark.bench;

import dev.tidemark.formats.Columns;
import dev.tidemark.formats.InputFiles;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream's event and arrival times, held whole so that it can be replayed and judged in
 * hindsight.
 */
record Trace(List<Event> events, boolean hasArrivals) {
  record Event(long time, long arrival) {}

  static Trace read(String path, String timeColumn, @Nullable String arrivalColumn) {
    ReadOptions options =
        ReadOptions.of(new Columns(timeColumn, arrivalColumn, null, null, List.of(), List.of()));
    List<Event> events = new ArrayList<>();
    EventBatch batch = new EventBatch(Schema.EMPTY);
    try (InputFiles input =
        InputFiles.replay(List.of(path), System.in, options, new PartitionTable(), Notices.NONE)) {
      for (boolean more = true; more; batch.clear()) {
        more = input.read(batch);
        for (int row = 0; row < batch.size(); row++) {
          if (batch.isEvent(row)) {
            events.add(new Event(batch.time(row), batch.arrival(row)));
          }
        }
      }
    }
    return new Trace(events, arrivalColumn != null);
  }
}
