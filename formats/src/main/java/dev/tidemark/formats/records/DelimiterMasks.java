package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Words;

/**
 * Marks the delimiters in a block of delimited text, with one bit for each byte and so one mask for
 * each 64 bytes.
 */
final class DelimiterMasks {
  private static final long LOW_SEVEN_BITS = ~Words.HIGH_BITS;

  /** Added to seven bits, these carry into the eighth from that character on. */
  private static final long FROM_SPACE = Words.repeat(0x80 - ' ');

  private static final long FROM_HASH = Words.repeat(0x80 - '#');

  /** Multiplying by it moves the high bit of each byte of a word into the top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private static final long TOP_BYTE = 0xFFL << 56;

  private final long separatorWord;
  private final Quoting quoting;
  private final long quoteWord;
  private byte[] text = {};
  private int from;

  /** The separators outside quotes. */
  long[] separators = {};

  /**
   * Line breaks and all other control characters, escape characters, and the first byte of each
   * line whose quotes do not simply enclose cells.
   */
  long[] stops = {};

  int count;

  /** These three are false only if the block surely has none. */
  boolean hasQuotesOrSpaces;

  boolean hasDoubledQuotes;
  boolean hasNonAscii;

  /** For a separator in ASCII. */
  DelimiterMasks(char separator, Quoting quoting) {
    this.quoting = quoting;
    quoteWord = Words.repeat(quoting.quoteCode());
    separatorWord = Words.repeat(separator);
  }

  /** Bit 0 of the first mask stands for the byte at {@code start}. */
  void mark(byte[] bytes, int start, int end) {
    text = bytes;
    from = start;
    count = (end - start + Long.SIZE - 1) / Long.SIZE;
    if (count > stops.length) {
      separators = new long[count + count / 4];
      stops = new long[separators.length];
    }
    markDelimiters();
    hasQuotesOrSpaces |= quoting.hasQuote() && quoting.quoteCode() != '"';
    if (quoting.hasEscape()) {
      markEscapes();
    }
    long withinBlock = -1L >>> (start - end);
    separators[count - 1] &= withinBlock;
    stops[count - 1] &= withinBlock;
    hasDoubledQuotes = false;
    for (int line = start; hasQuotesOrSpaces && quoting.hasQuote() && line < end; ) {
      int fault = unmarkQuotedSeparators(line, end);
      line = fault < end ? stopLineAround(fault) : end;
    }
  }

  private void markDelimiters() {
    byte[] bytes = text;
    long separator = separatorWord;
    long quotesOrSpaces = 0;
    long all = 0;
    for (int mask = 0, at = from; mask < count; mask++, at += Long.SIZE) {
      long separatorBits = 0;
      long controlBits = 0;
      for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
        long word = Words.get(bytes, at + offset);
        long low = word & LOW_SEVEN_BITS;
        long ascii = ~word & Words.HIGH_BITS;
        long printable = low + FROM_SPACE;
        separatorBits = shiftIn(separatorBits, ~((low ^ separator) + LOW_SEVEN_BITS) & ascii);
        controlBits = shiftIn(controlBits, ~printable & ascii);
        quotesOrSpaces |= printable ^ (low + FROM_HASH);
        all |= word;
      }
      separators[mask] = separatorBits;
      stops[mask] = controlBits & ~separatorBits;
    }
    hasQuotesOrSpaces = (quotesOrSpaces & Words.HIGH_BITS) != 0;
    hasNonAscii = (all & Words.HIGH_BITS) != 0;
  }

  private void markEscapes() {
    long escapes = Words.repeat(quoting.escapeCode());
    for (int mask = 0; mask < count; mask++) {
      stops[mask] |= matchesAt(from + mask * Long.SIZE, escapes);
    }
  }

  /** Moves a mask down by eight bits, and puts the high bits of a word's bytes on top. */
  private static long shiftIn(long mask, long highBits) {
    return (mask >>> Long.BYTES) | ((highBits * GATHER) & TOP_BYTE);
  }

  /**
   * Goes from the start of a line up to the first quote that is out of place or line break within
   * quotes, and returns where that is, or a position from {@code end} on.
   */
  private int unmarkQuotedSeparators(int lineStart, int end) {
    long unseen = -1L << (lineStart - from);
    // What the mask before hands on: whether its last byte was quoted, or allows a quote next.
    long staysQuoted = 0;
    long mayOpen = Long.lowestOneBit(unseen);
    long justClosed = 0;
    long doubled = 0;
    int fault = end;
    for (int mask = (lineStart - from) / Long.SIZE; mask < count; mask++, unseen = -1L) {
      int at = from + mask * Long.SIZE;
      long quotes = matchesAt(at, quoteWord) & unseen;
      long quoted = prefixParity(quotes) ^ staysQuoted;
      long opening = quotes & quoted;
      long closing = quotes & ~quoted;
      long delimiters = (separators[mask] | stops[mask]) & ~quoted;
      long afterClosing = (closing << 1) | justClosed;
      long faults =
          (opening & ~((delimiters << 1) | mayOpen | afterClosing))
              | (afterClosing & ~(delimiters | opening))
              | (stops[mask] & quoted);
      doubled |= opening & afterClosing;
      separators[mask] &= ~(quoted & (Long.lowestOneBit(faults) - 1));
      if (faults != 0) {
        fault = at + Long.numberOfTrailingZeros(faults);
        break;
      }
      staysQuoted = quoted >> 63;
      mayOpen = delimiters >>> 63;
      justClosed = closing >>> 63;
    }
    hasDoubledQuotes |= doubled != 0;
    return fault;
  }

  private long matchesAt(int at, long word) {
    long matches = 0;
    for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
      matches = shiftIn(matches, Words.bytesBelow(Words.get(text, at + offset) ^ word, 1));
    }
    return matches;
  }

  /** Sets each bit at or below which an odd number of bits is set. */
  private static long prefixParity(long bits) {
    long parity = bits ^ (bits << 1);
    parity ^= parity << 2;
    parity ^= parity << 4;
    parity ^= parity << 8;
    parity ^= parity << 16;
    return parity ^ (parity << 32);
  }

  /** Marks the first byte of that position's line as a stop, and returns the next line's start. */
  private int stopLineAround(int position) {
    int start = position;
    while (start > from && text[start - 1] != '\n') {
      start--;
    }
    stops[(start - from) / Long.SIZE] |= 1L << (start - from);
    return LineEnds.afterLineFeed(text, position);
  }
}
