package dev.tidemark.engine.internal.state;

import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.plan.Shape;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a stream's rows hold, for whatever keeps them.
 *
 * @param codec for the attached events; null if there are none, or they will never be saved
 */
public record RowFormat(int textFields, int valueColumns, @Nullable Codec<?> codec) {
  public static RowFormat of(Shape shape) {
    return new RowFormat(shape.texts().size(), shape.values().size(), null);
  }

  @SuppressWarnings("unchecked") // The typed API attaches only events of the codec's type.
  public void saveAttachment(@Nullable Object attachment, DataOutput out) throws IOException {
    if (codec != null) {
      out.writeBoolean(attachment != null);
      if (attachment != null) {
        ((Codec<Object>) codec).write(attachment, out);
      }
    }
  }

  public @Nullable Object restoreAttachment(DataInput in) throws IOException {
    return codec == null || !in.readBoolean() ? null : codec.read(in);
  }

  /** Saves a row of an input, with all that the side output may need of it. */
  public void saveRow(EventBatch batch, int row, DataOutput out) throws IOException {
    out.writeUTF(batch.kind(row).name());
    out.writeLong(batch.time(row));
    out.writeLong(batch.arrival(row));
    out.writeInt(batch.partition(row));
    Stored.writeBytes(batch.fields().array(), batch.fieldsStart(row), batch.fieldsLength(row), out);
    batch.records().save(row, out);
    if (batch.kind(row) == EventBatch.Kind.MALFORMED) {
      Stored.writeText(batch.problem(row), out);
    }
    if (batch.isEvent(row)) {
      for (int column = 0; column < valueColumns; column++) {
        batch.values(column).save(row, out);
      }
    }
    saveAttachment(batch.attachment(row), out);
  }

  /** Appends the row that {@link #saveRow} wrote. */
  public void restoreRow(EventBatch batch, DataInput in) throws IOException {
    int row = batch.startRow();
    EventBatch.Kind kind = EventBatch.Kind.valueOf(in.readUTF());
    batch.setTime(row, in.readLong());
    batch.setArrival(row, in.readLong());
    batch.setPartition(row, in.readInt());
    batch.fields().append(Stored.readBytes(in));
    batch.records().restore(row, in);
    if (kind == EventBatch.Kind.MALFORMED) {
      batch.endMalformedRow(Stored.readText(in));
    } else {
      batch.endRow(kind);
    }
    if (batch.isEvent(row)) {
      for (int column = 0; column < valueColumns; column++) {
        batch.values(column).restore(row, in);
      }
    }
    batch.attach(row, restoreAttachment(in));
  }
}
