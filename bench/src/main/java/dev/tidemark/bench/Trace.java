package dev.tidemark.bench;

import dev.tidemark.core.strategy.Observation;
import dev.tidemark.engine.internal.SenderColumn;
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
 * A stream's event times, arrival times and senders, held whole so that it can be replayed and
 * judged in hindsight.
 */
record Trace(List<Event> events, boolean hasArrivals) {
  record Event(long time, long arrival, long sender) {}

  static Trace read(
      String path,
      String timeColumn,
      @Nullable String arrivalColumn,
      @Nullable String senderColumn) {
    List<String> texts = senderColumn == null ? List.of() : List.of(senderColumn);
    Schema schema = Schema.ofFields(texts, List.of());
    SenderColumn senders = senderColumn == null ? null : new SenderColumn(schema, 0);
    ReadOptions options =
        ReadOptions.of(new Columns(timeColumn, arrivalColumn, null, null, texts, List.of()));
    List<Event> events = new ArrayList<>();
    EventBatch batch = new EventBatch(schema);
    try (InputFiles input =
        InputFiles.replay(List.of(path), System.in, options, new PartitionTable(), Notices.NONE)) {
      for (boolean more = true; more; batch.clear()) {
        more = input.read(batch);
        for (int row = 0; row < batch.size(); row++) {
          if (batch.isEvent(row)) {
            long sender = senders == null ? Observation.NO_SENDER : senders.numberAt(batch, row);
            events.add(new Event(batch.time(row), batch.arrival(row), sender));
          }
        }
      }
    }
    return new Trace(events, arrivalColumn != null);
  }
}
