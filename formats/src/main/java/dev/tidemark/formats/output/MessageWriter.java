package dev.tidemark.formats.output;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.connect.CellStyle;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.connect.TableWriter;
import dev.tidemark.job.internal.plan.WindowNode;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes each row of a table as a message of its own: a JSON object, or a line of CSV. */
public final class MessageWriter implements TableWriter {
  /** Takes the messages. */
  public interface Receiver {
    /** A null value is a tombstone. */
    void send(byte @Nullable [] key, byte @Nullable [] value);
  }

  /** In place of a number of key cells: the messages have no key. */
  public static final int NO_KEY = TableLayout.NO_KEY;

  private final ByteArrayOutputStream value = new ByteArrayOutputStream();
  private final TableWriter cells;
  private final Receiver receiver;
  private final int keyCells;
  private final Bytes key = new Bytes();
  private int column;

  /**
   * @param keyCells how many cells after a window's bounds, joined by commas, are the message's key
   */
  public MessageWriter(
      OutputFormat format,
      List<String> columns,
      boolean rawText,
      @Nullable FlinkConventions conventions,
      int keyCells,
      Receiver receiver) {
    this.cells =
        format.newWriter(
            Destination.withoutHeader("a message", value), columns, rawText, conventions);
    this.keyCells = keyCells;
    this.receiver = receiver;
  }

  @Override
  public void text(byte[] utf8, int start, int length) {
    int keyCell = column++ - WindowNode.FIRST_KEY_COLUMN;
    if (keyCell >= 0 && keyCell < keyCells) {
      if (keyCell > 0) {
        key.append(',');
      }
      key.append(utf8, start, length);
    }
    cells.text(utf8, start, length);
  }

  @Override
  public void json(Bytes utf8) {
    column++;
    cells.json(utf8);
  }

  @Override
  public void bytes(byte[] contents, int start, int length) {
    column++;
    cells.bytes(contents, start, length);
  }

  @Override
  public CellStyle style() {
    return cells.style();
  }

  @Override
  public void plain(Bytes ascii) {
    column++;
    cells.plain(ascii);
  }

  @Override
  public void number(Bytes ascii) {
    column++;
    cells.number(ascii);
  }

  @Override
  public void missing() {
    column++;
    cells.missing();
  }

  @Override
  public void endRow() {
    cells.endRow();
    cells.flush();
    byte[] line = value.toByteArray();
    receiver.send(
        keyCells == NO_KEY ? null : Arrays.copyOf(key.array(), key.length()),
        Arrays.copyOf(line, line.length - 1));
    value.reset();
    key.clear();
    column = 0;
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
