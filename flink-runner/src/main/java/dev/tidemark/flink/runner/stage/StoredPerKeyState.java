package dev.tidemark.flink.runner.stage;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.window.PerKeyState;
import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The {@link PerKeyState} of one key. Flink reads state before it knows the job, so one that comes
 * from storage stays bytes until its stage first uses it.
 */
public final class StoredPerKeyState {
  /** The id of the one key. */
  static final int KEY = 0;

  private byte @Nullable [] stored;
  private @Nullable PerKeyState state;

  PerKeyState open(Aggregates aggregates) {
    if (state == null) {
      PerKeyState opened = new PerKeyState(aggregates);
      opened.makeRoomFor(KEY);
      if (stored != null) {
        Stored.fromBytes(stored, in -> opened.restore(KEY, in));
        stored = null;
      }
      state = opened;
    }
    return state;
  }

  /** How it is stored. */
  public static final class Format implements Codec<StoredPerKeyState> {
    @Override
    public void write(StoredPerKeyState held, DataOutput out) throws IOException {
      PerKeyState state = held.state;
      Stored.writeBytes(
          state == null
              ? requireNonNull(held.stored)
              : Stored.toBytes(bytes -> state.save(KEY, bytes)),
          out);
    }

    @Override
    public StoredPerKeyState read(DataInput in) throws IOException {
      StoredPerKeyState held = new StoredPerKeyState();
      held.stored = Stored.readBytes(in);
      return held;
    }
  }
}
