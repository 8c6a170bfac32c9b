package dev.tidemark.flink.runner.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.ledger.Fate;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the rows and the watermark of one stream to all that read it. */
public final class Dispatcher {
  private final int stream;
  private final Routes.Reader[] readers;
  private final KeyEncoder[] keys;
  private final @Nullable RowFormat format;
  private final LedgerReporter books;
  private final int[] tablesWithWatermark;
  private final Consumer<Element> out;

  public Dispatcher(Routes routes, int stream, LedgerReporter books, Consumer<Element> out) {
    this.stream = stream;
    this.books = books;
    this.out = out;
    readers = routes.readersOf(stream).toArray(Routes.Reader[]::new);
    keys =
        Arrays.stream(readers)
            .map(reader -> new KeyEncoder(routes.node(stream).schema(), reader.key()))
            .toArray(KeyEncoder[]::new);
    tablesWithWatermark =
        routes.plan().outputs().stream()
            .filter(output -> routes.stream(output.input().id()) == stream)
            .mapToInt(output -> routes.addressOfTable(output.index()))
            .filter(routes::isTableWithWatermark)
            .toArray();
    format = isRead() ? RowFormat.of(routes.node(stream).schema()) : null;
  }

  public boolean isRead() {
    return readers.length > 0;
  }

  public void send(Batch batch, int row, @Nullable LedgerShare ledgerShare) {
    books.of(stream).addEmitted(1);
    forward(batch, row, ledgerShare);
  }

  /** The same for a stage that counts what it emits itself. */
  public void forward(Batch batch, int row, @Nullable LedgerShare ledgerShare) {
    RowValues rowValues = RowValues.of(requireNonNull(format), batch, row);
    for (int i = 0; i < readers.length; i++) {
      LedgerShare part = ledgerShare == null ? null : ledgerShare.part(i, readers.length);
      if (!readers[i].needed().hasRow(batch, row)) {
        books.book(part, Fate.FILTERED, null);
        continue;
      }
      if (!readers[i].isStage()) {
        books.book(part, Fate.COUNTED, null);
        part = null;
      }
      keys[i].encode(batch, row);
      String key = new String(keys[i].array(), keys[i].start(), keys[i].length(), ISO_8859_1);
      if (readers[i].isStage() && !key.isEmpty() && !keys[i].isTyped()) {
        books.checkSpelling(readers[i].to(), key);
      }
      out.accept(
          new Element.Row(
              readers[i].to(),
              readers[i].port(),
              key,
              batch.time(row),
              batch.change(row),
              batch.isEarly(),
              rowValues,
              part));
    }
  }

  /** For a job that is one chain. */
  public void mark(long watermark) {
    for (Routes.Reader reader : readers) {
      if (reader.isStage()) {
        out.accept(new Element.Mark(reader.to(), reader.port(), watermark));
      }
    }
    for (int table : tablesWithWatermark) {
      out.accept(new Element.Mark(table, 0, watermark));
    }
  }
}
