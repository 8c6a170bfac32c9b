package dev.tidemark.engine.internal;

import dev.tidemark.core.strategy.Observation;
import dev.tidemark.job.internal.Words;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.TextVector;
import dev.tidemark.job.internal.data.Values;
import dev.tidemark.job.internal.plan.Node;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the column that names each row's sender into the numbers that a generator takes. A number
 * is a 64-bit hash of the name, so no table of senders is kept. Checkpoints hold such numbers, so
 * the hash must not change. One thread owns an instance.
 */
public final class SenderColumn {
  private final int column;
  private final KeyEncoder encoder;

  public SenderColumn(Schema schema, int column) {
    this.column = column;
    encoder = new KeyEncoder(schema, List.of(column));
  }

  /** Null if the input names no senders. */
  public static @Nullable SenderColumn of(Node.Input input) {
    String name = input.spec().watermarks().sender();
    return name == null
        ? null
        : new SenderColumn(input.schema(), input.schema().names().indexOf(name));
  }

  /** {@link Observation#NO_SENDER} if the row's cell is empty. */
  public long numberAt(Batch batch, int row) {
    if (batch.vector(column) instanceof TextVector names) {
      return names.isNull(row) || names.length(row) == 0
          ? Observation.NO_SENDER
          : hash(names.array(), names.start(row), names.length(row));
    }
    if (batch.vector(column).isNull(row)) {
      return Observation.NO_SENDER;
    }
    encoder.encode(batch, row);
    return hash(encoder.array(), encoder.start(), encoder.length());
  }

  String nameAt(Batch batch, int row) {
    return String.valueOf(
        Values.get(batch.schema().column(column).type(), batch.vector(column), row));
  }

  /** Eight bytes are their own hash, so a number that is stored as text gives the same number. */
  private static long hash(byte[] bytes, int start, int length) {
    if (length == Long.BYTES) {
      return Words.get(bytes, start);
    }
    long hash = length;
    int end = start + length;
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = HashCommon.murmurHash3(hash ^ Words.get(bytes, at));
    }
    for (; at < end; at++) {
      hash = Long.rotateLeft(hash, Byte.SIZE) ^ (bytes[at] & 0xFF);
    }
    return HashCommon.murmurHash3(hash);
  }
}
