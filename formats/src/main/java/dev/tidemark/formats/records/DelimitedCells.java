package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Splits one delimited record into cells, as RFC 4180 says, with what real files add: any line end,
 * spaces around quotes, and a bare quote inside an unquoted cell. Its {@link Quoting} may give
 * another quote, or escapes.
 */
final class DelimitedCells {
  static final int MAX_COLUMNS = 20_000;

  private static final int NOT_PLAIN = -2;

  /** What was wrong with a record's quotes. */
  enum Fault {
    NONE,
    NEVER_CLOSED,
    TEXT_AFTER_QUOTE
  }

  private final byte separator;
  private final long separators;
  private final int quote;
  private final int escape;
  private final boolean hasEscape;
  private final boolean isRfc4180;
  private final boolean keepsSpaces;
  private int[] starts = new int[64];
  private int[] ends = new int[64];
  private boolean[] escaped = new boolean[64];
  private boolean[] quoted = new boolean[64];
  private boolean cellHasEscapes;

  /** May be above {@link #MAX_COLUMNS}, in which case the further cells are not kept. */
  int count;

  /** Where the record's text ends. */
  int end;

  /** False only if the record surely has neither quotes nor escapes. */
  boolean hasQuotes;

  boolean hasSpaces;
  Fault fault = Fault.NONE;

  /** Where the last quoted cell opened, if it is faulty or still open. */
  int quoteAt;

  DelimitedCells(char separator) {
    this(separator, Quoting.DEFAULT, false);
  }

  /**
   * @param keepsSpaces whether an unquoted cell always starts right after its separator
   */
  DelimitedCells(char separator, Quoting quoting, boolean keepsSpaces) {
    this.quote = quoting.quoteCode();
    this.escape = quoting.escapeCode();
    this.hasEscape = quoting.hasEscape();
    this.isRfc4180 = quote == '"' && !hasEscape;
    this.keepsSpaces = keepsSpaces;
    this.separator = (byte) separator;
    this.separators = Words.repeat(separator);
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  /** Whether the cell holds doubled quotes or escapes. */
  boolean isEscaped(int cell) {
    return hasQuotes && escaped[cell];
  }

  /** Whether the cell is {@code \N}, which stands for no value. */
  boolean isNull(byte[] buffer, int cell) {
    return isEscaped(cell) && DelimitedEscapes.isNull(buffer, starts[cell], ends[cell], escape);
  }

  boolean isQuoted(int cell) {
    return hasQuotes && quoted[cell];
  }

  /** Appends a part of one of the cells as the text that it stands for. */
  void unescape(byte[] buffer, int from, int to, Bytes target) {
    int cell = 0;
    while (ends[cell] < to) {
      cell++;
    }
    int doubled = quoted[cell] ? quote : Quoting.Mark.NONE.code();
    DelimitedEscapes.unescape(buffer, from, to, doubled, escape, target);
  }

  /**
   * Returns as a scanner does. A faulty record ends with the line on which its bad quote opened.
   */
  int split(byte[] buffer, int start, int limit, boolean atEnd) {
    int next = isRfc4180 ? splitPlain(buffer, start, limit) : NOT_PLAIN;
    hasQuotes = next == NOT_PLAIN;
    return hasQuotes ? splitQuoted(buffer, start, limit, atEnd) : next;
  }

  /**
   * A word at a time, for a record without quotes that ends well before the limit. Each cell is
   * searched from its own start, so that the branches repeat from row to row and predict well.
   */
  private int splitPlain(byte[] buffer, int start, int limit) {
    int[] cellStarts = starts;
    int[] cellEnds = ends;
    int cell = 0;
    cellStarts[0] = start;
    hasSpaces = false;
    for (int at = start; at <= limit - Long.BYTES; ) {
      long word = Words.get(buffer, at);
      // Line breaks, tabs, the space and the quote all lie at the bottom of ASCII.
      long special = Words.firstEqual(word, separators) | Words.firstBelow(word, '"' + 1);
      if (special == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Words.firstMarked(special);
      byte found = buffer[at];
      cellEnds[cell] = at++;
      if (found == separator && ++cell < cellStarts.length) {
        cellStarts[cell] = at;
      } else if (LineEnds.isBreak(found)) {
        end = at - 1;
        count = cell + 1;
        return at;
      } else if (found == '"' || found == separator) {
        break;
      } else {
        hasSpaces = true;
      }
    }
    return NOT_PLAIN;
  }

  private int splitQuoted(byte[] buffer, int start, int limit, boolean atEnd) {
    fault = Fault.NONE;
    count = 0;
    for (int at = start; ; at++) {
      int first = skipSpaces(buffer, at, limit);
      cellHasEscapes = false;
      if (first < limit && buffer[first] == quote) {
        at = quotedCell(buffer, first, limit);
      } else {
        int cellStart = keepsSpaces ? at : first;
        at = cellEnd(buffer, first, limit);
        add(cellStart, at, false);
      }
      if (fault != Fault.NONE) {
        boolean mayYetClose = fault == Fault.NEVER_CLOSED && !atEnd;
        end = LineEnds.end(buffer, quoteAt, limit);
        return mayYetClose ? RecordScanner.NEED_MORE : LineEnds.after(end, limit, atEnd);
      }
      if (at == limit || buffer[at] != separator) {
        if (!atEnd && at == limit - 1 && buffer[at] == '\r' && hasEscape) {
          // It may yet turn out to start an escaped CRLF.
          return RecordScanner.NEED_MORE;
        }
        end = at;
        return LineEnds.after(at, limit, atEnd);
      }
    }
  }

  private int quotedCell(byte[] buffer, int opening, int limit) {
    quoteAt = opening;
    for (int at = opening + 1; at < limit; at++) {
      if (buffer[at] != quote && buffer[at] != escape) {
        continue;
      }
      if (buffer[at] == escape || (at + 1 < limit && buffer[at + 1] == quote)) {
        cellHasEscapes = true;
        at++;
        continue;
      }
      add(opening + 1, at, true);
      int after = skipSpaces(buffer, at + 1, limit);
      if (cellEnd(buffer, after, limit) != after) {
        fault = Fault.TEXT_AFTER_QUOTE;
      }
      return after;
    }
    fault = Fault.NEVER_CLOSED;
    return limit;
  }

  private int cellEnd(byte[] buffer, int start, int limit) {
    int at = start;
    while (at < limit && buffer[at] != separator) {
      if (buffer[at] == escape) {
        cellHasEscapes = true;
        at = DelimitedEscapes.skip(buffer, at, limit);
      } else if (LineEnds.isBreak(buffer[at]) && !isInEscapedCrLf(buffer, at, limit)) {
        break;
      } else {
        at++;
      }
    }
    return at;
  }

  /** MySQL escapes only the LF of a value's CRLF. */
  private boolean isInEscapedCrLf(byte[] buffer, int at, int limit) {
    return buffer[at] == '\r'
        && at + 1 < limit
        && buffer[at + 1] == escape
        && (at + 2 == limit || buffer[at + 2] == '\n');
  }

  private int skipSpaces(byte[] buffer, int start, int limit) {
    int at = start;
    while (at < limit && isSpace(buffer[at]) && buffer[at] != separator) {
      at++;
    }
    return at;
  }

  static boolean isSpace(byte b) {
    return b <= ' ' && (b == ' ' || b == '\t');
  }

  private void add(int start, int cellEnd, boolean isQuoted) {
    if (count < MAX_COLUMNS) {
      if (count == starts.length) {
        starts = Arrays.copyOf(starts, 2 * starts.length);
        ends = Arrays.copyOf(ends, starts.length);
        escaped = Arrays.copyOf(escaped, starts.length);
        quoted = Arrays.copyOf(quoted, starts.length);
      }
      starts[count] = start;
      ends[count] = cellEnd;
      escaped[count] = cellHasEscapes;
      quoted[count] = isQuoted;
    }
    count++;
  }

  /** The cells as text without outer spaces. For headers and odd rows, not for the hot path. */
  List<String> texts(byte[] buffer) {
    List<String> texts = new ArrayList<>();
    for (int cell = 0; cell < Math.min(count, MAX_COLUMNS); cell++) {
      texts.add(text(buffer, cell).strip());
    }
    return texts;
  }

  private String text(byte[] buffer, int cell) {
    if (!isEscaped(cell)) {
      return Texts.decode(buffer, starts[cell], ends[cell]);
    }
    Bytes text = new Bytes();
    if (!isNull(buffer, cell)) {
      unescape(buffer, starts[cell], ends[cell], text);
    }
    return Texts.decode(text.array(), 0, text.length());
  }
}
