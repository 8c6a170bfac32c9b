package dev.tidemark.engine.internal.keyed;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.plan.KeyedNode;
import java.util.List;

/**
 * The logic of a {@link KeyedNode}. All that it remembers is in the {@link KeyState} of some key.
 * One thread owns it.
 */
public interface KeyedOperator {
  /** The version of what the states save. A host stores it with them. */
  int STATE_VERSION = 1;

  /** The {@link #watermarkLag} of an operator whose results wait for the end of the input. */
  long UNTIL_END = Long.MAX_VALUE;

  static KeyedOperator of(KeyedNode node, Host host) {
    if (node instanceof KeyedNode.TopN topN) {
      return new TopN(topN, host);
    }
    if (node instanceof KeyedNode.FirstRow firstRow) {
      return new FirstRow(firstRow, host);
    }
    if (node instanceof KeyedNode.Over over) {
      return new Over(over, host);
    }
    if (node instanceof KeyedNode.RunningTotals totals) {
      return new RunningTotals(totals, host);
    }
    if (node instanceof KeyedNode.IntervalJoin join) {
      return new IntervalJoin(join, host);
    }
    return node instanceof KeyedNode.TemporalJoin join
        ? new TemporalJoin(join, host)
        : new TableJoin((KeyedNode.TableJoin) node, host);
  }

  static void checkVersion(int version) {
    if (version != STATE_VERSION) {
      throw Stored.newerFormat("the state of a SQL operator", version, STATE_VERSION);
    }
  }

  /** The state of a key of which nothing is known. */
  KeyState newState();

  /** Whether the watermark frees all its state. If not, some stays for each key. */
  default boolean forgetsKeys() {
    return false;
  }

  /** Says how to read the rows that an earlier form of the job saved, by port. */
  default void expectRows(List<KeptRowConverter> converters) {
    throw new IllegalStateException("only an interval join can change its columns");
  }

  /** The timers below this are due. */
  default long timersDueBelow(long watermark) {
    return watermark;
  }

  /** How far the output watermark trails the input's, or {@link #UNTIL_END}. */
  default long watermarkLag() {
    return 0;
  }

  default long outputWatermark(long watermark) {
    if (watermark == Host.END) {
      return watermark;
    }
    return watermarkLag() == UNTIL_END
        ? Long.MIN_VALUE
        : Saturating.subtract(watermark, watermarkLag());
  }

  /**
   * Whether it has one input, and only stores a row that is on time: the row is counted, nothing is
   * emitted, its key keeps some state, and no timer is set before the row's time.
   */
  default boolean onlyStoresRows() {
    return false;
  }
}
