package dev.tidemark.formats.records;

/**
 * Finds the runs of NUL bytes that stand where text was lost, as after a crash. NULs that fill up a
 * cell of fixed width are none.
 */
final class NulRuns {
  private static final int SHORTEST = 8;
  private static final int LONGEST_FILLING = 1024;
  private static final String ENDS_OF_CELLS = ",;|\t \"\r\n";

  private NulRuns() {}

  /**
   * Where the next such run starts, or the limit.
   *
   * @param atEnd whether the input ends at the limit
   */
  static int find(byte[] buffer, int from, int limit, boolean atEnd) {
    for (int at = from; at < limit; at += SHORTEST) {
      if (buffer[at] == 0) {
        int start = at;
        while (start > from && buffer[start - 1] == 0) {
          start--;
        }
        at = end(buffer, at, limit);
        boolean endsNoCell = at < limit ? ENDS_OF_CELLS.indexOf(buffer[at]) < 0 : atEnd;
        if (at - start > LONGEST_FILLING || (at - start >= SHORTEST && endsNoCell)) {
          return start;
        }
      }
    }
    return limit;
  }

  /** The position of the first byte from there on that is not NUL, or the limit. */
  static int end(byte[] buffer, int from, int limit) {
    int at = from;
    while (at < limit && buffer[at] == 0) {
      at++;
    }
    return at;
  }
}
