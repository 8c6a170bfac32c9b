package dev.tidemark.engine.internal.stage;

import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.engine.internal.state.RowStore;
import dev.tidemark.engine.internal.state.Timelines;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.rules.JoinRule;
import dev.tidemark.job.internal.rules.RowLateness;
import it.unimi.dsi.fastutil.ints.IntIterator;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * An interval join. A pair leaves as soon as its second row comes, with the left row's time and the
 * kept columns of both, left first. A row is kept until the watermark rules out further partners; a
 * left outer join then emits a left row that found none. A row below the watermark is late, because
 * some of its partners may be gone.
 */
public final class JoinStage extends Stage {

  private static final int NO_PARTNER = -1;

  private final JoinRule rule;
  private final KeyEncoder leftKey;
  private final KeyEncoder rightKey;
  private final KeyTable keys = new KeyTable();
  private final Timelines leftTimes = new Timelines(keys);
  private final Timelines rightTimes = new Timelines(keys);

  /** A left row is marked once it has found a partner. */
  private final RowStore leftRows;

  private final RowStore rightRows;
  private final Batch joined;
  private final String leftPrefix;

  public JoinStage(Node.Join node) {
    super(node);
    rule = node.rule();
    leftKey = new KeyEncoder(node.left().input().schema(), node.left().key());
    rightKey = new KeyEncoder(node.right().input().schema(), node.right().key());
    leftRows = storeFor(node.left(), RowFormat.ofSideInPair(node, 0));
    rightRows = storeFor(node.right(), RowFormat.ofSideInPair(node, 1));
    joined = new Batch(node.schema());
    leftPrefix = node.left().input().name() + ".";
  }

  private static RowStore storeFor(Node.Join.Side side, RowFormat inPair) {
    return new RowStore(new RowFormat(side.input().schema(), side.kept()), inPair);
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    long time = batch.time(row);
    if (isBehind(time, outcome)) {
      return late(RowLateness.deadlineOf(time), outcome);
    }
    if (port == 0) {
      acceptLeft(time, batch, row);
    } else {
      acceptRight(time, batch, row);
    }
    // Where the interval lies to one side of the row, the row may already have expired.
    purge();
    return Fate.COUNTED;
  }

  private void acceptLeft(long time, Batch batch, int row) {
    int key = keys.intern(leftKey, batch, row);
    int slot = leftTimes.add(key, time);
    leftRows.put(slot, batch, row);
    IntIterator partners =
        rightTimes.between(
            key, rule.firstPartnerTime(true, time), rule.lastPartnerTime(true, time));
    while (partners.hasNext()) {
      emit(slot, partners.nextInt());
    }
  }

  private void acceptRight(long time, Batch batch, int row) {
    int key = keys.intern(rightKey, batch, row);
    int slot = rightTimes.add(key, time);
    rightRows.put(slot, batch, row);
    IntIterator partners =
        leftTimes.between(
            key, rule.firstPartnerTime(false, time), rule.lastPartnerTime(false, time));
    while (partners.hasNext()) {
      emit(partners.nextInt(), slot);
    }
  }

  private void emit(int leftSlot, int rightSlot) {
    leftRows.setMarked(leftSlot, true);
    joined.resetToOneRow(leftTimes.time(leftSlot));
    leftRows.copyTo(leftSlot, joined, 0);
    if (rightSlot == NO_PARTNER) {
      rightRows.copyNullsTo(joined, 0);
    } else {
      rightRows.copyTo(rightSlot, joined, 0);
    }
    out.emit(joined, 0, false);
  }

  @Override
  long advance() {
    purge();
    return leftTimes.size() == 0
        ? watermark()
        : JoinRule.outputWatermark(watermark(), leftTimes.oldestTime());
  }

  private void purge() {
    while (leftTimes.size() > 0 && rule.isExpired(true, leftTimes.oldestTime(), watermark())) {
      if (rule.emitsAlone(true, leftRows.isMarked(leftTimes.oldest()))) {
        emit(leftTimes.oldest(), NO_PARTNER);
      }
      leftRows.release(leftTimes.removeOldest());
    }
    while (rightTimes.size() > 0 && rule.isExpired(false, rightTimes.oldestTime(), watermark())) {
      rightRows.release(rightTimes.removeOldest());
    }
  }

  @Override
  long entries() {
    return (long) leftTimes.size() + rightTimes.size();
  }

  @Override
  public long estimatedBytes() {
    return keys.estimatedBytes()
        + leftTimes.estimatedBytes()
        + rightTimes.estimatedBytes()
        + leftRows.estimatedBytes()
        + rightRows.estimatedBytes();
  }

  @Override
  public void warnTo(Consumer<String> warnings) {
    keys.warnOfNumberSpellings(warnings);
  }

  @Override
  void saveState(DataOutput target) throws IOException {
    leftTimes.save(target, slot -> leftRows.save(slot, target));
    rightTimes.save(target, slot -> rightRows.save(slot, target));
  }

  @Override
  void restoreState(DataInput in) throws IOException {
    leftTimes.restore(in, slot -> leftRows.restore(slot, in));
    rightTimes.restore(in, slot -> rightRows.restore(slot, in));
  }

  @Override
  public void expect(Migration.SavedStage saved) {
    saved
        .schema()
        .ifPresent(
            pair -> {
              leftRows.expectColumns(sideOf(pair, true), sideOf(joined.schema(), true));
              rightRows.expectColumns(sideOf(pair, false), sideOf(joined.schema(), false));
            });
  }

  private Schema sideOf(Schema pair, boolean isLeft) {
    return new Schema(
        pair.columns().stream()
            .filter(column -> column.name().startsWith(leftPrefix) == isLeft)
            .toList());
  }
}
