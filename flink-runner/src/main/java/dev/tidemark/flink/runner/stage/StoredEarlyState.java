package dev.tidemark.flink.runner.stage;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.window.EarlyState;
import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One key's {@link EarlyState}. Like {@link Totals}, it stays bytes until it is first used. */
public final class StoredEarlyState {
  private static final byte[] NONE = {};

  private byte[] stored = NONE;
  private @Nullable Aggregates layout;
  private @Nullable EarlyState state;

  EarlyState open(Aggregates aggregates) {
    if (state == null) {
      EarlyState own = new EarlyState();
      if (stored.length > 0) {
        Stored.fromBytes(stored, in -> own.restore(aggregates, in));
      }
      layout = aggregates;
      state = own;
      stored = NONE;
    }
    return state;
  }

  /** How it is stored. */
  public static final class Format implements Codec<StoredEarlyState> {
    @Override
    public void write(StoredEarlyState held, DataOutput out) throws IOException {
      EarlyState state = held.state;
      out.writeByte(EarlyState.VERSION);
      Stored.writeBytes(
          state == null
              ? held.stored
              : Stored.toBytes(bytes -> state.save(requireNonNull(held.layout), bytes)),
          out);
    }

    @Override
    public StoredEarlyState read(DataInput in) throws IOException {
      EarlyState.checkVersion(in.readByte());
      StoredEarlyState held = new StoredEarlyState();
      held.stored = Stored.readBytes(in);
      return held;
    }
  }
}
