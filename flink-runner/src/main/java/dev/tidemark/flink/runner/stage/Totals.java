package dev.tidemark.flink.runner.stage;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of one slice or session. Flink reads state before it knows the job, so totals that
 * come from storage stay bytes until a stage first uses them.
 */
public final class Totals {
  private static final byte[] NONE = {};

  private byte[] stored = NONE;
  private @Nullable Aggregates layout;
  private @Nullable Cells cells;

  /** They are in cell 0. */
  Cells cells(Aggregates aggregates) {
    if (cells == null) {
      Cells own = aggregates.newCells(1);
      if (stored.length > 0) {
        Stored.fromBytes(stored, in -> aggregates.restore(own, 0, in));
      }
      layout = aggregates;
      cells = own;
      stored = NONE;
    }
    return cells;
  }

  /** How they are stored. */
  public static final class Format implements Codec<Totals> {
    @Override
    public void write(Totals totals, DataOutput out) throws IOException {
      Cells cells = totals.cells;
      Stored.writeBytes(
          cells == null
              ? totals.stored
              : Stored.toBytes(bytes -> requireNonNull(totals.layout).save(cells, 0, bytes)),
          out);
    }

    @Override
    public Totals read(DataInput in) throws IOException {
      Totals totals = new Totals();
      totals.stored = Stored.readBytes(in);
      return totals;
    }
  }
}
