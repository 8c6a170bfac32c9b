package dev.tidemark.engine.internal.keyed;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Emission;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.TimeBase;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link KeyedNode.RunningTotals}. */
final class RunningTotals implements KeyedOperator {
  private static final int BYTES_PER_KEY = 88;

  private final Host host;
  private final Emission emission;

  /** Whether each key has a result when the input ends. After early ones, that is an update. */
  private final boolean emitsAtEnd;

  private final Aggregates aggregates;
  private final KeyEncoder keyInResult;
  private final RowCodec totalsInResult;
  private final Bytes key = new Bytes();
  private final Batch result;

  RunningTotals(KeyedNode.RunningTotals node, Host host) {
    this.host = host;
    emission = node.emission();
    emitsAtEnd = emission == Emission.AT_END || node.givesEarlyResults();
    Schema schema = node.schema();
    int keyColumns = node.key().size();
    aggregates = new Aggregates(node.aggregates(), node.input().schema(), keyColumns);
    keyInResult = new KeyEncoder(schema, IntStream.range(0, keyColumns).boxed().toList());
    totalsInResult = RowCodec.ofRange(schema, keyColumns, schema.size());
    result = new Batch(schema);
    result.setEarly(node.givesEarlyResults());
  }

  @Override
  public KeyState newState() {
    return new Totals();
  }

  @Override
  public long watermarkLag() {
    return emitsAtEnd ? UNTIL_END : 0;
  }

  @Override
  public boolean onlyStoresRows() {
    return emission == Emission.AT_END;
  }

  private void emit(byte[] totals, Change change) {
    totalsInResult.unpack(totals, result, 0);
    result.setChange(0, change);
    host.emit(result);
  }

  private final class Totals implements KeyState {
    private final Cells cells = aggregates.newCells(1);

    /** The totals as they were last emitted. */
    private byte @Nullable [] shown;

    @Override
    public Fate accept(int port, Batch batch, int row) {
      aggregates.setNextArrival(cells.count(0));
      aggregates.add(cells, 0, batch, row);
      if (emission != Emission.AT_END) {
        writeResult();
        emitChange(totalsInResult.pack(result, 0));
      }
      return Fate.COUNTED;
    }

    private void writeResult() {
      result.resetToOneRow(TimeBase.NO_EVENT_TIME);
      host.copyKeyTo(key);
      keyInResult.decode(key.array(), key.length(), result, 0);
      aggregates.writeResults(cells, 0, result, 0);
    }

    private void emitChange(byte[] totals) {
      byte[] before = shown;
      shown = totals;
      if (Arrays.equals(before, totals)) {
        return;
      }
      if (before != null && emission == Emission.RETRACTIONS) {
        emit(before, Change.RETRACT);
        emit(totals, Change.INSERT);
      } else {
        result.setChange(0, before == null ? Change.INSERT : Change.UPDATE);
        host.emit(result);
      }
    }

    @Override
    public long timer() {
      return emitsAtEnd && cells.count(0) > 0 ? AT_END : NO_TIMER;
    }

    @Override
    public void onTimer(long time) {
      writeResult();
      result.setEarly(false);
      result.setChange(0, shown == null ? Change.INSERT : Change.UPDATE);
      host.emit(result);
      cells.clear(0);
    }

    @Override
    public long entries() {
      return cells.count(0) > 0 ? 1 : 0;
    }

    @Override
    public long estimatedBytes() {
      return BYTES_PER_KEY
          + aggregates.bytesPerCell()
          + cells.objectBytes()
          + (shown == null ? 0 : Bytes.heapBytesOf(shown.length));
    }

    @Override
    public void save(DataOutput out) throws IOException {
      aggregates.save(cells, 0, out);
      out.writeBoolean(shown != null);
      if (shown != null) {
        Stored.writeBytes(shown, out);
      }
    }

    @Override
    public void restore(DataInput in) throws IOException {
      aggregates.restore(cells, 0, in);
      shown = in.readBoolean() ? Stored.readBytes(in) : null;
    }
  }
}
