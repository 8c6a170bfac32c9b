package dev.tidemark.formats.output;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import java.time.Duration;

/**
 * Passes the rows and the watermark of one of a plan's outputs to its writer. The watermark is put
 * on the inputs' clock, where SQL's windows may have gone by a zone's.
 */
final class OutputSink implements Sink {
  private final RowWriter writer;
  private final ClockChange clock;

  /** For this long behind the watermark, a window may still correct its results. */
  private final long correctionMillis;

  OutputSink(Node.Output output, RowWriter writer) {
    this.writer = writer;
    clock = output.clock();
    correctionMillis = correctionMillisOf(output.input());
  }

  /** A session that has grown retracts its early result only at the next tick. */
  private static long correctionMillisOf(Node node) {
    if (node instanceof WindowNode window) {
      Duration early = window.firing().early();
      return Math.max(
          window.lateness().allowedMillis(),
          early != null && window.windows() instanceof Windows.Session ? early.toMillis() : 0);
    }
    long longest = 0;
    for (Node input : node.inputs()) {
      longest = Math.max(longest, input.emitsChanges() ? correctionMillisOf(input) : 0);
    }
    return longest;
  }

  @Override
  public void write(int output, Batch batch, Selection rows) {
    writer.write(batch, rows);
  }

  @Override
  public void outputWatermark(int output, long watermark) {
    if (watermark != Long.MAX_VALUE && TimeBase.isReal(watermark)) {
      writer.watermark(clock.inputWatermarkFor(Saturating.subtract(watermark, correctionMillis)));
    }
  }
}
