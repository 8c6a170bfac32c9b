package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Words;

/**
 * Finds the delimited records that have the header's width, no control or escape characters, and
 * quotes only around whole cells. Each step is one short loop over the block.
 */
final class DelimitedBlockScanner implements BlockScanner {

  private final DelimiterMasks masks;
  private final boolean isSeparatorPrintable;
  private final int quote;
  private final ScannedRecord.Unescaper undouble;
  private final int width;
  private final boolean keepsSpaces;
  private final int[] cellOfField;

  /** The block's start, and then the position after each separator and stop. */
  private int[] bounds = {};

  /** The index in {@link #bounds} of each stop. */
  private int[] stops = {};

  /** The index in {@link #bounds} of each record's start. */
  private int[] firstBounds = {};

  DelimitedBlockScanner(
      char separator, Quoting quoting, int width, int[] cellOfField, boolean keepsSpaces) {
    this.keepsSpaces = keepsSpaces;
    this.masks = new DelimiterMasks(separator, quoting);
    this.quote = quoting.quoteCode();
    this.undouble =
        (bytes, start, end, target) ->
            DelimitedEscapes.unescape(bytes, start, end, quote, quoting.escapeCode(), target);
    this.isSeparatorPrintable = separator >= ' ';
    this.width = width;
    this.cellOfField = cellOfField;
  }

  @Override
  public void scan(byte[] text, int from, int to, ScannedBlock block) {
    masks.mark(text, from, to);
    makeRoom();
    int stopCount = listStops();
    listBounds(from);
    int capacity = block.reserve(Math.min(stopCount, (to - from) / width));
    if (firstBounds.length < capacity) {
      firstBounds = new int[capacity];
    }
    findRecords(text, stopCount, block);
    for (int field = 0; field < cellOfField.length; field++) {
      FieldColumn column = block.field(field);
      takeCells(bounds, firstBounds, cellOfField[field], block.size, column);
      if (masks.hasQuotesOrSpaces) {
        unquoteAndTrim(text, block.size, column);
        column.unescape(block.size, undouble);
      }
      column.isPrintableAscii =
          !masks.hasNonAscii && (isSeparatorPrintable || !masks.hasQuotesOrSpaces);
    }
  }

  private void makeRoom() {
    int stopCount = 0;
    int boundCount = 1;
    for (int mask = 0; mask < masks.count; mask++) {
      stopCount += Long.bitCount(masks.stops[mask]);
      boundCount += Long.bitCount(masks.stops[mask] | masks.separators[mask]);
    }
    if (stops.length < stopCount) {
      stops = new int[stopCount + stopCount / 4];
    }
    if (bounds.length < boundCount) {
      bounds = new int[boundCount + boundCount / 4];
    }
  }

  private int listStops() {
    int[] list = stops;
    int count = 0;
    int boundsBefore = 0;
    for (int mask = 0; mask < masks.count; mask++) {
      long delimiters = masks.stops[mask] | masks.separators[mask];
      for (long bits = masks.stops[mask]; bits != 0; bits &= bits - 1) {
        list[count++] = boundsBefore + Long.bitCount(delimiters & (bits ^ (bits - 1)));
      }
      boundsBefore += Long.bitCount(delimiters);
    }
    return count;
  }

  private void listBounds(int from) {
    int[] list = bounds;
    list[0] = from;
    int count = 1;
    for (int mask = 0, after = from + 1; mask < masks.count; mask++, after += Long.SIZE) {
      for (long bits = masks.stops[mask] | masks.separators[mask]; bits != 0; bits &= bits - 1) {
        list[count++] = after + Long.numberOfTrailingZeros(bits);
      }
    }
  }

  private void findRecords(byte[] text, int stopCount, ScannedBlock block) {
    int count = 0;
    int first = 0;
    for (int stop = 0; stop < stopCount && count < block.capacity(); first = stops[stop++]) {
      int start = bounds[first];
      int end = bounds[stops[stop]] - 1;
      boolean isPlain =
          stops[stop] - first == width
              && text[start] != '#'
              && text[start] != RecordReader.BYTE_ORDER_MARK_START;
      if (text[end] == '\r' && text[end + 1] == '\n') {
        stop++;
      } else if (text[end] != '\n') {
        isPlain = false;
        stop = nextLineFeed(text, stop);
      }
      if (isPlain) {
        firstBounds[count] = first;
        block.starts[count] = start;
        block.ends[count++] = end;
      } else {
        block.startRunAt(count);
      }
    }
    block.size = count;
  }

  private int nextLineFeed(byte[] text, int fromStop) {
    int stop = fromStop;
    while (text[bounds[stops[stop]] - 1] != '\n') {
      stop++;
    }
    return stop;
  }

  private static void takeCells(
      int[] bounds, int[] firstBounds, int cell, int count, FieldColumn column) {
    int[] starts = column.starts;
    int[] ends = column.ends;
    for (int record = 0; record < count; record++) {
      int bound = firstBounds[record] + cell;
      int start = bounds[bound];
      int end = bounds[bound + 1] - 1;
      starts[record] = start;
      ends[record] = end;
    }
  }

  private void unquoteAndTrim(byte[] text, int count, FieldColumn column) {
    for (int record = 0; record < count; record++) {
      int start = column.starts[record];
      int end = column.ends[record];
      if (text[start] == quote) {
        start++;
        end--;
        if (masks.hasDoubledQuotes && nextQuote(text, start) < end) {
          column.setEscaped(record);
        }
      }
      while (!keepsSpaces && start < end && DelimitedCells.isSpace(text[start])) {
        start++;
      }
      while (!keepsSpaces && start < end && DelimitedCells.isSpace(text[end - 1])) {
        end--;
      }
      column.starts[record] = start;
      column.ends[record] = end;
    }
  }

  /** There must be one. */
  private int nextQuote(byte[] text, int from) {
    long quotes = Words.repeat(quote);
    for (int at = from; ; at += Long.BYTES) {
      long found = Words.firstEqual(Words.get(text, at), quotes);
      if (found != 0) {
        return at + Words.firstMarked(found);
      }
    }
  }
}
