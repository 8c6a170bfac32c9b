package dev.tidemark.engine.internal.keyed;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.KeyedNode;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * Runs a {@link KeyedNode.IntervalJoin}. A pair leaves as soon as its second row comes. A row is
 * kept until the watermark rules out further partners, and an outer join then emits it if it found
 * none.
 */
final class IntervalJoin implements KeyedOperator {
  private static final int BYTES_PER_KEY = 24;

  private final Host host;
  private final KeyedNode.JoinType type;
  private final Pairs pairs;

  /** By side, from a row's time to that of its first and of its last possible partner. */
  private final long[] toFirstPartner;

  private final long[] toLastPartner;

  /** By side; empty unless the saved rows have other columns. */
  private List<KeptRowConverter> converters = List.of();

  IntervalJoin(KeyedNode.IntervalJoin node, Host host) {
    this.host = host;
    type = node.pairing().type();
    pairs = new Pairs(node, host);
    toFirstPartner = new long[] {node.lowerMillis(), Saturating.subtract(0, node.upperMillis())};
    toLastPartner = new long[] {node.upperMillis(), Saturating.subtract(0, node.lowerMillis())};
  }

  @Override
  public KeyState newState() {
    return new Sides();
  }

  @Override
  public void expectRows(List<KeptRowConverter> byPort) {
    converters = byPort;
  }

  @Override
  public boolean forgetsKeys() {
    return true;
  }

  @Override
  public long watermarkLag() {
    return Math.max(
        Math.max(toFirstPartner[Pairs.LEFT], toLastPartner[Pairs.LEFT]),
        Math.max(toFirstPartner[Pairs.RIGHT], toLastPartner[Pairs.RIGHT]));
  }

  private long lastPartnerTime(int side, long time) {
    return Math.min(Saturating.add(time, toLastPartner[side]), KeyState.AT_END);
  }

  private boolean isSettled(int side, KeptRow row) {
    return side == Pairs.LEFT && row.hasPartner && Pairs.needsOnePartner(type);
  }

  private void release(int side, KeptRow row) {
    if (!row.hasPartner && Pairs.emitsAlone(type, side)) {
      host.emit(pairs.alone(side, row));
    }
  }

  private final class Sides implements KeyState {
    private final Timeline left = new Timeline();
    private final Timeline right = new Timeline();

    private Timeline rowsOf(int side) {
      return side == Pairs.LEFT ? left : right;
    }

    @Override
    public Fate accept(int side, Batch batch, int row) {
      long time = batch.time(row);
      if (host.isBehind(time)) {
        return host.late(time);
      }
      KeptRow own = pairs.keep(side, batch, row);
      if (pairs.hasNullKey(side, batch, row)) {
        release(side, own);
        return Fate.COUNTED;
      }
      meetPartners(side, own);
      if (isSettled(side, own) || lastPartnerTime(side, time) < host.watermark()) {
        release(side, own);
      } else {
        rowsOf(side).add(own);
      }
      return Fate.COUNTED;
    }

    private void meetPartners(int side, KeptRow own) {
      int otherSide = 1 - side;
      Timeline others = rowsOf(otherSide);
      long lastTime = lastPartnerTime(side, own.time);
      KeptRow before = others.lastBefore(Saturating.add(own.time, toFirstPartner[side]));
      for (KeptRow other = others.after(before);
          other != null && other.time <= lastTime && !isSettled(side, own);
          other = others.after(before)) {
        if (side == Pairs.LEFT ? pairs.match(own, other) : pairs.match(other, own)) {
          own.hasPartner = true;
          other.hasPartner = true;
          if (type != KeyedNode.JoinType.ANTI) {
            host.emit(pairs.current());
          }
        }
        if (isSettled(otherSide, other)) {
          others.removeAfter(before);
        } else {
          before = other;
        }
      }
    }

    @Override
    public long timer() {
      return Math.min(firstExpiry(Pairs.LEFT), firstExpiry(Pairs.RIGHT));
    }

    private long firstExpiry(int side) {
      KeptRow first = rowsOf(side).first();
      return first == null ? NO_TIMER : lastPartnerTime(side, first.time);
    }

    @Override
    public void onTimer(long time) {
      for (int side = Pairs.LEFT; side <= Pairs.RIGHT; side++) {
        while (firstExpiry(side) <= time) {
          release(side, rowsOf(side).removeFirst());
        }
      }
    }

    @Override
    public long entries() {
      return (long) left.size() + right.size();
    }

    @Override
    public long estimatedBytes() {
      return BYTES_PER_KEY + left.estimatedBytes() + right.estimatedBytes();
    }

    @Override
    public void save(DataOutput out) throws IOException {
      left.save(out);
      right.save(out);
    }

    @Override
    public void restore(DataInput in) throws IOException {
      for (int side = Pairs.LEFT; side <= Pairs.RIGHT; side++) {
        rowsOf(side).restore(in, converters.isEmpty() ? row -> row : converters.get(side)::convert);
      }
    }
  }
}
