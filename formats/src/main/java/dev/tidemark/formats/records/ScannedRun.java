package dev.tidemark.formats.records;

/**
 * Records that follow one another, each on one line and with nothing to unescape or trim. They can
 * be decoded a column at a time, in loops that are small enough to be compiled soon and well. It is
 * reused.
 */
public final class ScannedRun {
  /** At most this many bounds, so that they stay in the processor's nearest cache. */
  static final int MOST_BOUNDS = 2048;

  /**
   * For each record {@link #stride} positions, each just after a separator or a line break, so a
   * cell runs from its own to one before the next. The first is where the run starts.
   */
  final int[] bounds = new int[MOST_BOUNDS + 1];

  int stride;
  int width;
  int[] cellOfField = {};
  int size;
  byte[] bytes = {};
  long firstLine;

  public int size() {
    return size;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int[] bounds() {
    return bounds;
  }

  public int stride() {
    return stride;
  }

  /** The index in {@link #bounds} at which that field of the first record starts. */
  public int firstBound(int field) {
    return cellOfField[field];
  }

  /** Where a record starts in the reader's buffer; for one past the last, where the run ends. */
  public int textStart(int record) {
    return bounds[record * stride];
  }

  public int textEnd(int record) {
    return bounds[record * stride + width] - 1;
  }

  public long line(int record) {
    return firstLine + record;
  }
}
