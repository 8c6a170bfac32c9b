package dev.tidemark.engine.internal.stage;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.checkpoint.JoinColumns;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.keyed.Host;
import dev.tidemark.engine.internal.keyed.KeptRowConverter;
import dev.tidemark.engine.internal.keyed.KeyState;
import dev.tidemark.engine.internal.keyed.KeyedOperator;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.rules.RowLateness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Hosts the operator of any {@link KeyedNode}. */
public final class KeyedStage extends Stage {
  private final KeyedNode node;
  private final KeyedOperator operator;
  private final KeyStates states;
  private final KeyEncoder[] keysByPort;
  private final boolean findsRowsLate;
  private int[] keysByRow = {};
  private long arrivals;

  /** That of the row that is being taken. */
  private RowOutcome outcome = new RowOutcome();

  public KeyedStage(KeyedNode node) {
    super(node);
    this.node = node;
    operator = KeyedOperator.of(node, new AsHost());
    states = new KeyStates(operator);
    keysByPort = new KeyEncoder[node.inputs().size()];
    Arrays.setAll(
        keysByPort, port -> new KeyEncoder(node.inputs().get(port).schema(), node.keyOf(port)));
    findsRowsLate = node.findsRowsLate(0);
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome rowOutcome) {
    outcome = rowOutcome;
    return take(states.keys.intern(keysByPort[port], batch, row), port, batch, row);
  }

  private Fate take(int key, int port, Batch batch, int row) {
    KeyState state = states.open(key);
    Fate fate = state.accept(port, batch, row);
    states.close(state);
    return fate;
  }

  /**
   * Its readers get no row from a run. Every operator tells this, so that a window before it can
   * take runs.
   */
  @Override
  long steadyBelow() {
    long own = RowLateness.deadlineOf(states.firstTimer());
    if (operator.watermarkLag() == KeyedOperator.UNTIL_END) {
      return own;
    }
    long after = out.nextDue();
    return after == NO_RUNS
        ? NO_RUNS
        : Math.min(own, Saturating.add(after, operator.watermarkLag()));
  }

  @Override
  long onTimeFrom() {
    if (!operator.onlyStoresRows()) {
      return Long.MAX_VALUE;
    }
    return findsRowsLate ? Saturating.subtract(steadyBelow(), 1) : Long.MIN_VALUE;
  }

  @Override
  void acceptRun(Batch batch, Selection rows) {
    if (keysByRow.length < batch.capacity()) {
      keysByRow = new int[batch.capacity()];
    }
    states.keys.internAll(keysByPort[0], batch, rows, keysByRow);
    for (int i = 0; i < rows.size(); i++) {
      take(keysByRow[rows.row(i)], 0, batch, rows.row(i));
    }
  }

  @Override
  boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow) {
    for (int i = 0; findsRowsLate && i < rows.size(); i++) {
      int row = rows.row(i);
      deadlinesByRow[row] = Math.min(deadlinesByRow[row], RowLateness.deadlineOf(batch.time(row)));
    }
    return operator.onlyStoresRows();
  }

  @Override
  long advance() {
    fireDueTimers();
    return operator.outputWatermark(watermark());
  }

  @Override
  void onOneInputAdvanced() {
    fireDueTimers();
  }

  private void fireDueTimers() {
    states.fireTimersBelow(operator.timersDueBelow(watermark()));
  }

  /** As {@link KeyedOperator#forgetsKeys}. */
  public boolean forgetsKeys() {
    return operator.forgetsKeys();
  }

  public int liveKeys() {
    return states.keys.size();
  }

  @Override
  long entries() {
    return states.entries();
  }

  @Override
  public long estimatedBytes() {
    return states.estimatedBytes();
  }

  @Override
  void saveState(DataOutput target) throws IOException {
    target.writeInt(KeyedOperator.STATE_VERSION);
    target.writeLong(arrivals);
    states.save(target);
  }

  @Override
  void restoreState(DataInput in) throws IOException {
    KeyedOperator.checkVersion(in.readInt());
    arrivals = in.readLong();
    states.restore(in);
  }

  @Override
  public void expect(Migration.SavedStage saved) {
    List<String> savedColumns = saved.columns();
    if (savedColumns != null && node instanceof KeyedNode.IntervalJoin join) {
      operator.expectRows(
          List.of(converter(join, 0, savedColumns), converter(join, 1, savedColumns)));
    }
  }

  private static KeptRowConverter converter(
      KeyedNode.IntervalJoin join, int port, List<String> savedColumns) {
    List<String> saved = JoinColumns.at(port, savedColumns);
    return new KeptRowConverter(
        JoinColumns.schemaOf(saved),
        join.inputs().get(port).schema(),
        JoinColumns.at(port, JoinColumns.of(join)).stream().map(saved::indexOf).toList());
  }

  private final class AsHost implements Host {
    @Override
    public long watermark() {
      return KeyedStage.this.watermark();
    }

    @Override
    public boolean hasEnded(int port) {
      return inputWatermark(port) == Host.END;
    }

    @Override
    public long nextArrival() {
      return arrivals++;
    }

    @Override
    public void copyKeyTo(Bytes target) {
      states.keys.copyTo(states.openKey(), target);
    }

    @Override
    public boolean isBehind(long time) {
      return KeyedStage.this.isBehind(time, outcome);
    }

    @Override
    public Fate late(long time) {
      return KeyedStage.this.late(RowLateness.deadlineOf(time), outcome);
    }

    @Override
    public Fate passOn(Batch batch, int row) {
      return out.send(batch, row, outcome);
    }

    @Override
    public Fate passOnPairs(Batch pairs) {

      Fate fate = Fate.FILTERED;
      for (int row = 0; row < pairs.size(); row++) {
        fate = fate.and(out.sendResult(pairs, row, outcome));
      }
      return fate;
    }

    @Override
    public void emit(Batch result) {
      out.emit(result, 0, false);
    }

    @Override
    public void fail(Batch result, String problem) {
      failedResult(result, 0, problem);
    }
  }
}
