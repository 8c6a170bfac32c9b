package dev.tidemark.engine.internal.state;

import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.ObjectVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.WindowNode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a batch has the columns of a row that is kept or sent, sorted by how they are stored: the
 * texts and all columns of declared types joined like a key, then the numbers, then the objects.
 * Checkpoints and Flink's state hold rows in this order. One thread owns it.
 */
public final class RowFormat {
  private final KeyEncoder texts;
  private final int[] numberColumns;
  private final int[] objectColumns;
  private final Schema schema;

  /** For those columns of the schema. */
  public RowFormat(Schema schema, List<Integer> columns) {
    this.schema = schema;
    List<Integer> textColumns = new ArrayList<>();
    IntArrayList numbers = new IntArrayList();
    IntArrayList objects = new IntArrayList();
    for (int column : columns) {
      switch (schema.column(column).type()) {
        case NUMBER -> numbers.add(column);
        case OBJECT -> objects.add(column);
        default -> textColumns.add(column);
      }
    }
    texts = new KeyEncoder(schema, textColumns);
    numberColumns = numbers.toIntArray();
    objectColumns = objects.toIntArray();
  }

  /** For all columns. */
  public static RowFormat of(Schema schema) {
    return ofRange(schema, 0, schema.size());
  }

  /** For the columns in which a join's pairs have the row from that port. */
  public static RowFormat ofSideInPair(Node.Join join, int port) {
    int leftColumns = join.left().kept().size();
    Schema pair = join.schema();
    return port == 0 ? ofRange(pair, 0, leftColumns) : ofRange(pair, leftColumns, pair.size());
  }

  /** For the columns of a window's results that follow its bounds. */
  public static RowFormat ofKeysAndAggregates(WindowNode window) {
    return ofRange(window.schema(), WindowNode.FIRST_KEY_COLUMN, window.schema().size());
  }

  private static RowFormat ofRange(Schema schema, int from, int to) {
    return new RowFormat(schema, IntStream.range(from, to).boxed().toList());
  }

  public KeyEncoder texts() {
    return texts;
  }

  public int numberCount() {
    return numberColumns.length;
  }

  /** The batch's vector for the row's number at that index. */
  public DecimalVector numbers(Batch batch, int index) {
    return batch.decimals(numberColumns[index]);
  }

  int objectCount() {
    return objectColumns.length;
  }

  ObjectVector objects(Batch batch, int index) {
    return batch.objects(objectColumns[index]);
  }

  /** Sets all of these columns to null, as for the missing side of an outer join. */
  public void setNull(Batch batch, int row) {
    texts.setNull(batch, row);
    for (int column : numberColumns) {
      batch.vector(column).setNull(row);
    }
    for (int column : objectColumns) {
      batch.vector(column).setNull(row);
    }
  }

  /** Saves nothing for a column without a codec. */
  @SuppressWarnings("unchecked") // The Java API puts only objects of the codec's type there.
  void saveObject(int index, @Nullable Object value, DataOutput out) throws IOException {
    Codec<?> codec = schema.column(objectColumns[index]).codec();
    if (codec != null) {
      out.writeBoolean(value != null);
      if (value != null) {
        ((Codec<Object>) codec).write(value, out);
      }
    }
  }

  @Nullable Object restoreObject(int index, DataInput in) throws IOException {
    Codec<?> codec = schema.column(objectColumns[index]).codec();
    return codec == null || !in.readBoolean() ? null : codec.read(in);
  }

  /** Saves a row of an input, with all that the side output may need of it. */
  public void saveInputRow(EventBatch batch, int row, DataOutput out) throws IOException {
    out.writeUTF(batch.kind(row).name());
    out.writeLong(batch.time(row));
    out.writeLong(batch.arrival(row));
    out.writeInt(batch.partition(row));
    texts.encode(batch, row);
    Stored.writeBytes(texts.array(), texts.start(), texts.length(), out);
    batch.records().save(row, out);
    if (batch.kind(row) == EventBatch.Kind.MALFORMED) {
      Stored.writeText(batch.problem(row), out);
    }
    for (int index = 0; batch.isEvent(row) && index < numberCount(); index++) {
      numbers(batch, index).save(row, out);
    }
    for (int index = 0; index < objectCount(); index++) {
      saveObject(index, objects(batch, index).get(row), out);
    }
  }

  /** Appends the row that {@link #saveInputRow} wrote. */
  public void restoreInputRow(EventBatch batch, DataInput in) throws IOException {
    int row = batch.startRow();
    EventBatch.Kind kind = EventBatch.Kind.valueOf(in.readUTF());
    batch.setTime(row, in.readLong());
    batch.setArrival(row, in.readLong());
    batch.setPartition(row, in.readInt());
    byte[] joined = Stored.readBytes(in);
    texts.decode(joined, joined.length, batch, row);
    batch.records().restore(row, in);
    if (kind == EventBatch.Kind.MALFORMED) {
      batch.endMalformedRow(Stored.readText(in));
    } else {
      batch.endRow(kind);
    }
    for (int index = 0; batch.isEvent(row) && index < numberCount(); index++) {
      numbers(batch, index).restore(row, in);
    }
    for (int index = 0; index < objectCount(); index++) {
      objects(batch, index).set(row, restoreObject(index, in));
    }
  }
}
