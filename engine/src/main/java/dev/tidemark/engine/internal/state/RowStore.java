package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.DecimalColumn;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Keys;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a stage holds, by the slots that a {@link TimeQueue} gives out, each with one mark for
 * the stage's own use. A slot keeps its array for the next row, so steady traffic allocates
 * nothing.
 */
public final class RowStore {
  private static final int BYTES_PER_SLOT = 32;
  private static final int BYTES_PER_VALUE = 13;
  private static final int BYTES_PER_BIG_VALUE = 128;

  /** The size of a user's event is not known. */
  private static final int BYTES_PER_ATTACHMENT = 64;

  private static final int LONGEST_KEPT_ARRAY = 256;
  private static final byte[] NO_FIELDS = {};

  private final RowFormat format;
  private final DecimalColumn[] values;
  private boolean[] marks = {};
  private byte[][] fields = {};
  private int[] lengths = {};
  private @Nullable Object[] attachments = {};
  private long fieldBytes;
  private long objectBytes;

  public RowStore(RowFormat format) {
    this.format = format;
    values = new DecimalColumn[format.valueColumns()];
    Arrays.setAll(values, column -> new DecimalColumn());
  }

  /** The row starts without its mark. */
  public void put(int slot, EventBatch batch, int row) {
    int length = format.textFields() == 0 ? 0 : batch.fieldsLength(row);
    System.arraycopy(
        batch.fields().array(), batch.fieldsStart(row), roomFor(slot, length), 0, length);
    for (int column = 0; column < values.length; column++) {
      values[column].copy(slot, batch.values(column), row);
    }
    attachments[slot] = batch.attachment(row);
    marks[slot] = false;
    objectBytes += objectBytesOf(slot);
  }

  private int objectBytesOf(int slot) {
    int bytes = attachments[slot] == null ? 0 : BYTES_PER_ATTACHMENT;
    for (DecimalColumn column : values) {
      bytes += column.scale(slot) == DecimalColumn.BIG ? BYTES_PER_BIG_VALUE : 0;
    }
    return bytes;
  }

  private byte[] roomFor(int slot, int length) {
    if (slot >= lengths.length) {
      grow(slot + slot / 2 + 16);
    }
    if (fields[slot].length < length) {
      replaceArray(slot, new byte[(length + 7) & ~7]);
    }
    lengths[slot] = length;
    return fields[slot];
  }

  private void replaceArray(int slot, byte[] array) {
    fieldBytes += Bytes.heapBytesOf(array.length) - Bytes.heapBytesOf(fields[slot].length);
    fields[slot] = array;
  }

  private void grow(int capacity) {
    fields = Arrays.copyOf(fields, capacity);
    Arrays.fill(fields, lengths.length, capacity, NO_FIELDS);
    lengths = Arrays.copyOf(lengths, capacity);
    marks = Arrays.copyOf(marks, capacity);
    attachments = Arrays.copyOf(attachments, capacity);
    for (DecimalColumn column : values) {
      column.resize(capacity);
    }
  }

  public void release(int slot) {
    objectBytes -= objectBytesOf(slot);
    attachments[slot] = null;
    if (lengths[slot] > LONGEST_KEPT_ARRAY) {
      replaceArray(slot, NO_FIELDS);
    }
  }

  /** Appends the row's fields to the started row 0, and sets its values from that column on. */
  public void copyTo(int slot, EventBatch target, int firstColumn) {
    target.fields().append(fields[slot], 0, lengths[slot]);
    for (int column = 0; column < values.length; column++) {
      target.values(firstColumn + column).copy(0, values[column], slot);
    }
  }

  /** Like {@link #copyTo}, for a row with empty fields and missing values. */
  public void copyBlankTo(EventBatch target, int firstColumn) {
    for (int field = 1; field < format.textFields(); field++) {
      target.fields().append(Keys.SEPARATOR);
    }
    for (int column = 0; column < values.length; column++) {
      target.values(firstColumn + column).setMissing(0);
    }
  }

  public @Nullable Object attachment(int slot) {
    return attachments[slot];
  }

  public boolean isMarked(int slot) {
    return marks[slot];
  }

  public void setMarked(int slot, boolean marked) {
    marks[slot] = marked;
  }

  public long estimatedBytes() {
    return (long) lengths.length * (BYTES_PER_SLOT + BYTES_PER_VALUE * values.length)
        + fieldBytes
        + objectBytes;
  }

  public void save(int slot, DataOutput out) throws IOException {
    Stored.writeBytes(fields[slot], 0, lengths[slot], out);
    for (DecimalColumn column : values) {
      column.save(slot, out);
    }
    out.writeBoolean(marks[slot]);
    format.saveAttachment(attachments[slot], out);
  }

  public void restore(int slot, DataInput in) throws IOException {
    int length = in.readInt();
    in.readFully(roomFor(slot, length), 0, length);
    for (DecimalColumn column : values) {
      column.restore(slot, in);
    }
    marks[slot] = in.readBoolean();
    attachments[slot] = format.restoreAttachment(in);
    objectBytes += objectBytesOf(slot);
  }
}
