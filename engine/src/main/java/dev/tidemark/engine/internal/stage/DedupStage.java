package dev.tidemark.engine.internal.stage;

import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.engine.internal.state.Timelines;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.range.NeededRows;
import dev.tidemark.job.internal.rules.DedupRule;
import dev.tidemark.job.internal.rules.RowLateness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * Passes a row on unless one with its key was passed at most {@code within} before or after it in
 * event time. A passed row is remembered until no row that is on time can be that near. A row below
 * the watermark whose twin is not remembered is late, because the twin may have been forgotten. A
 * row without an id is no row's twin, and is passed on unless it is below the watermark.
 *
 * <p>In a run over one range of windows there is no watermark to forget rows by, and rows outside
 * the range matter too: one of them may make a duplicate of a row that would itself have been the
 * twin of a needed one. So the stage reads all rows, and remembers a fixed number of the far ones.
 */
public final class DedupStage extends Stage {
  private static final int MOST_FAR_ROWS = 100_000;

  private final KeyEncoder key;
  private final DedupRule rule;
  private final KeyTable keys = new KeyTable();
  private final Timelines passed = new Timelines(keys);

  private final NeededRows needed;

  /** How many remembered rows are too early, and how many too late, to be a needed row's twin. */
  private int farBefore;

  private int farAfter;

  /**
   * @param needed the rows that later stages take
   */
  public DedupStage(Node.Dedup node, NeededRows needed) {
    super(node);
    this.needed = needed;
    key = new KeyEncoder(node.schema(), node.key());
    rule = node.rule();
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    long time = batch.time(row);
    key.encode(batch, row);
    if (!DedupRule.hasId(key.array(), key.start(), key.length())) {
      return isBehind(time, outcome)
          ? late(RowLateness.deadlineOf(time), outcome)
          : out.send(batch, row, outcome);
    }
    int id = keys.intern(key, batch, row);
    if (passed.between(id, rule.firstDuplicateTime(time), rule.lastDuplicateTime(time)).hasNext()) {
      return needed.hasTime(time) ? Fate.DUPLICATE : Fate.FILTERED;
    }
    if (isBehind(time, outcome)) {
      keys.releaseIfUnused(id);
      return late(RowLateness.deadlineOf(time), outcome);
    }
    remember(id, time);
    return out.send(batch, row, outcome);
  }

  private void remember(int id, long time) {
    if (farAfter == MOST_FAR_ROWS && isFarAfter(time)) {
      keys.releaseIfUnused(id);
      return;
    }
    passed.add(id, time);
    countIfFar(time);
    if (farBefore > MOST_FAR_ROWS) {
      passed.removeOldest();
      farBefore--;
    }
  }

  private void countIfFar(long time) {
    farBefore += rule.lastDuplicateTime(time) < needed.first() ? 1 : 0;
    farAfter += isFarAfter(time) ? 1 : 0;
  }

  private boolean isFarAfter(long time) {
    return rule.firstDuplicateTime(time) > needed.last();
  }

  @Override
  long advance() {
    while (passed.size() > 0 && rule.isExpired(passed.oldestTime(), watermark())) {
      passed.removeOldest();
    }
    return watermark();
  }

  @Override
  long entries() {
    return passed.size();
  }

  @Override
  public long estimatedBytes() {
    return passed.estimatedBytes() + keys.estimatedBytes();
  }

  @Override
  public void warnTo(Consumer<String> warnings) {
    keys.warnOfNumberSpellings(warnings);
  }

  @Override
  void saveState(DataOutput target) throws IOException {
    passed.save(target, slot -> {});
  }

  @Override
  void restoreState(DataInput in) throws IOException {
    passed.restore(in, slot -> countIfFar(passed.time(slot)));
  }
}
