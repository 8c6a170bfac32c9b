package dev.tidemark.formats.staged;

import dev.tidemark.job.Change;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Schema;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows in a spool. Each is its length in four bytes, its columns joined as {@link KeyEncoder}
 * joins them, and if the output has changes, a letter for the row's change, which is a capital if
 * the row is early.
 */
final class SpoolFormat {
  private static final int BATCH_ROWS = 1024;
  private static final int BATCH_BYTES = 1 << 20;
  private static final String CHANGE_LETTERS = "iur";
  private static final List<Change> CHANGES = List.of(Change.INSERT, Change.UPDATE, Change.RETRACT);

  private final boolean hasChanges;
  private final boolean hasEarlyRows;
  private final Schema fileSchema;
  private final KeyEncoder encoder;

  /**
   * @param leftOut the names of the columns that the files do not hold
   */
  SpoolFormat(TableLayout layout, List<String> leftOut) {
    hasChanges = layout.hasChanges();
    hasEarlyRows = layout.hasEarlyRows();
    Schema all = layout.appendedSchema();
    List<Integer> kept =
        IntStream.range(0, all.size())
            .filter(column -> !leftOut.contains(all.column(column).name()))
            .boxed()
            .toList();
    fileSchema = all.select(kept);
    encoder = new KeyEncoder(layout.schema(), kept.subList(0, encodedColumns()));
  }

  private int encodedColumns() {
    return fileSchema.size() - (hasChanges ? 1 : 0) - (hasEarlyRows ? 1 : 0);
  }

  /**
   * The columns of the batches that are read back. The last may be the change, and whether the row
   * is final.
   */
  Schema fileSchema() {
    return fileSchema;
  }

  /** One thread may call it. */
  void append(Batch batch, int row, Bytes spool) {
    encoder.encode(batch, row);
    spool.appendWord(Integer.toUnsignedLong(Integer.reverseBytes(encoder.length())), Integer.BYTES);
    spool.append(encoder.array(), encoder.start(), encoder.length());
    if (hasChanges) {
      char letter = CHANGE_LETTERS.charAt(CHANGES.indexOf(batch.change(row)));
      spool.append(batch.isEarly() ? Character.toUpperCase(letter) : letter);
    }
  }

  /** The rows in the first bytes of a spool. Each iteration moves the channel back to its start. */
  Iterable<Batch> rowsOf(FileChannel spool, long length) {
    return () -> new Rows(spool, length);
  }

  private final class Rows implements Iterator<Batch> {
    private final KeyEncoder decoder =
        new KeyEncoder(fileSchema, IntStream.range(0, encodedColumns()).boxed().toList());
    private final Batch batch = new Batch(fileSchema);
    private final Bytes encoded = new Bytes();
    private final DataInputStream in;
    private long bytesLeft;

    Rows(FileChannel spool, long length) {
      try {
        in =
            new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(spool.position(0))));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      bytesLeft = length;
    }

    @Override
    public boolean hasNext() {
      return bytesLeft > 0;
    }

    @Override
    public Batch next() {
      batch.clear();
      long until = Math.max(0, bytesLeft - BATCH_BYTES);
      try {
        while (bytesLeft > until && batch.size() < BATCH_ROWS) {
          readRow();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return batch;
    }

    private void readRow() throws IOException {
      int length = in.readInt();
      bytesLeft -= (long) Integer.BYTES + length + (hasChanges ? 1 : 0);
      if (length < 0 || bytesLeft < 0) {
        throw new IOException("its pending rows are damaged");
      }
      encoded.clear();
      int start = encoded.extend(length);
      in.readFully(encoded.array(), start, length);
      int row = batch.addRow(0);
      decoder.decode(encoded.array(), length, batch, row);
      if (hasChanges) {
        int letter = in.readByte();
        Change change = CHANGES.get(CHANGE_LETTERS.indexOf(Character.toLowerCase(letter)));
        batch.texts(encodedColumns()).set(row, change.label());
        if (hasEarlyRows) {
          batch.booleans(encodedColumns() + 1).set(row, Character.isLowerCase(letter));
        }
      }
    }
  }
}
