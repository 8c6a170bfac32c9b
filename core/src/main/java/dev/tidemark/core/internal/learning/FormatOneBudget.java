package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.IOException;

/**
 * Skips what a budget stored in a snapshot of version 1. Its forecasts mean nothing to today's
 * learner, which starts anew while the generator keeps its watermark.
 */
public final class FormatOneBudget {
  private static final int FORECASTS = 2;
  private static final int BYTES_BEFORE_HISTOGRAMS = 24;
  private static final int HISTOGRAMS_PER_FORECAST = 66;
  private static final int BYTES_AFTER_FORECASTS = 150;
  private static final int PARTITION_BYTES = 16;

  private FormatOneBudget() {}

  /** Skips the state that partitions share, of which so many bytes have been read already. */
  public static void skipLearner(DataInput in, int bytesRead) throws IOException {
    for (int forecast = 0; forecast < FORECASTS; forecast++) {
      in.readFully(new byte[BYTES_BEFORE_HISTOGRAMS - (forecast == 0 ? bytesRead : 0)]);
      for (int histogram = 0; histogram < HISTOGRAMS_PER_FORECAST; histogram++) {
        new LatenessHistogram().restore(in);
      }
    }
    in.readFully(new byte[BYTES_AFTER_FORECASTS]);
  }

  public static void skipPartition(DataInput in) throws IOException {
    in.readFully(new byte[PARTITION_BYTES]);
  }
}
