package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.ObjectVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Vector;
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
  private static final int BYTES_PER_NUMBER = 13;
  private static final int BYTES_PER_BIG_NUMBER = 128;

  /** The size of a user's event is not known. */
  private static final int BYTES_PER_OBJECT = 64;

  private static final int LONGEST_KEPT_ARRAY = 256;
  private static final byte[] NO_TEXT = {};

  private final RowFormat source;
  private final RowFormat target;
  private final DecimalVector[] numbers;
  private final ObjectVector[] objects;
  private boolean[] marks = {};

  /** Each slot's text columns, joined. */
  private byte[][] texts = {};

  private int[] lengths = {};
  private long textBytes;
  private long objectBytes;
  private @Nullable RowConverter converter;

  /**
   * @param source where the batches that are {@link #put} have the columns
   * @param target where those that they are copied to have them
   */
  public RowStore(RowFormat source, RowFormat target) {
    this.source = source;
    this.target = target;
    numbers = new DecimalVector[source.numberCount()];
    Arrays.setAll(numbers, index -> new DecimalVector());
    objects = new ObjectVector[source.objectCount()];
    Arrays.setAll(objects, index -> new ObjectVector());
  }

  /** The row starts without its mark. */
  public void put(int slot, Batch batch, int row) {
    KeyEncoder joined = source.texts();
    joined.encode(batch, row);
    System.arraycopy(
        joined.array(), joined.start(), roomFor(slot, joined.length()), 0, joined.length());
    for (int index = 0; index < numbers.length; index++) {
      numbers[index].copy(slot, source.numbers(batch, index), row);
    }
    for (int index = 0; index < objects.length; index++) {
      objects[index].copy(slot, source.objects(batch, index), row);
    }
    marks[slot] = false;
    objectBytes += objectBytesOf(slot);
  }

  private int objectBytesOf(int slot) {
    int bytes = objects.length * BYTES_PER_OBJECT;
    for (DecimalVector column : numbers) {
      bytes += column.scale(slot) == DecimalVector.BIG ? BYTES_PER_BIG_NUMBER : 0;
    }
    return bytes;
  }

  private byte[] roomFor(int slot, int length) {
    if (slot >= lengths.length) {
      grow(slot + slot / 2 + 16);
    }
    if (texts[slot].length < length) {
      replaceArray(slot, new byte[(length + 7) & ~7]);
    }
    lengths[slot] = length;
    return texts[slot];
  }

  private void replaceArray(int slot, byte[] array) {
    textBytes += Bytes.heapBytesOf(array.length) - Bytes.heapBytesOf(texts[slot].length);
    texts[slot] = array;
  }

  private void grow(int capacity) {
    texts = Arrays.copyOf(texts, capacity);
    Arrays.fill(texts, lengths.length, capacity, NO_TEXT);
    lengths = Arrays.copyOf(lengths, capacity);
    marks = Arrays.copyOf(marks, capacity);
    for (Vector column : numbers) {
      column.ensureCapacity(capacity);
    }
    for (Vector column : objects) {
      column.ensureCapacity(capacity);
    }
  }

  public void release(int slot) {
    objectBytes -= objectBytesOf(slot);
    for (Vector column : objects) {
      column.setNull(slot);
    }
    if (lengths[slot] > LONGEST_KEPT_ARRAY) {
      replaceArray(slot, NO_TEXT);
    }
  }

  public void copyTo(int slot, Batch batch, int row) {
    target.texts().decode(texts[slot], lengths[slot], batch, row);
    for (int index = 0; index < numbers.length; index++) {
      target.numbers(batch, index).copy(row, numbers[index], slot);
    }
    for (int index = 0; index < objects.length; index++) {
      target.objects(batch, index).copy(row, objects[index], slot);
    }
  }

  /** Like {@link #copyTo}, for a row of nulls. */
  public void copyNullsTo(Batch batch, int row) {
    target.setNull(batch, row);
  }

  public boolean isMarked(int slot) {
    return marks[slot];
  }

  public void setMarked(int slot, boolean marked) {
    marks[slot] = marked;
  }

  public long estimatedBytes() {
    return (long) lengths.length * (BYTES_PER_SLOT + BYTES_PER_NUMBER * numbers.length)
        + textBytes
        + objectBytes;
  }

  public void save(int slot, DataOutput out) throws IOException {
    Stored.writeBytes(texts[slot], 0, lengths[slot], out);
    for (DecimalVector column : numbers) {
      column.save(slot, out);
    }
    out.writeBoolean(marks[slot]);
    for (int index = 0; index < objects.length; index++) {
      source.saveObject(index, objects[index].get(slot), out);
    }
  }

  /** Says that the rows to be restored were saved with other columns than they have now. */
  public void expectColumns(Schema saved, Schema now) {
    converter = new RowConverter(saved, now);
  }

  public void restore(int slot, DataInput in) throws IOException {
    if (converter == null) {
      read(slot, in);
    } else {
      Stored.fromBytes(converter.convertNext(in), converted -> read(slot, converted));
    }
  }

  private void read(int slot, DataInput in) throws IOException {
    int length = in.readInt();
    in.readFully(roomFor(slot, length), 0, length);
    for (DecimalVector column : numbers) {
      column.restore(slot, in);
    }
    marks[slot] = in.readBoolean();
    for (int index = 0; index < objects.length; index++) {
      objects[index].set(slot, source.restoreObject(index, in));
    }
    objectBytes += objectBytesOf(slot);
  }
}
