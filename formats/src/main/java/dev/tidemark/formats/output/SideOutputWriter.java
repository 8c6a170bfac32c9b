package dev.tidemark.formats.output;

import dev.tidemark.job.internal.SetAsideRow;
import java.util.List;
import java.util.function.Function;

/** Writes one row for each event that is late, partial, future or malformed. */
public final class SideOutputWriter implements AutoCloseable {
  private static final List<String> COLUMNS =
      List.of("row", "reason", "partition", "event_time", "watermark", "detail", "record");

  private final TableWriter table;
  private final TimeText times = new TimeText();
  private final NumberText numbers = new NumberText();

  public SideOutputWriter(Function<List<String>, TableWriter> tableWithColumns) {
    table = tableWithColumns.apply(COLUMNS);
  }

  public void write(SetAsideRow row) {
    table.number(numbers.of(row.number()));
    table.text(row.reason().label());
    table.text(row.partition());
    time(row.isReadable(), row.time());
    time(row.watermark() != Long.MIN_VALUE, row.watermark());
    table.text(row.detail());
    table.text(row.record());
    table.endRow();
  }

  private void time(boolean isKnown, long time) {
    if (isKnown) {
      table.plain(times.of(time));
    } else {
      table.missing();
    }
  }

  public void flush() {
    table.flush();
  }

  @Override
  public void close() {
    table.close();
  }
}
