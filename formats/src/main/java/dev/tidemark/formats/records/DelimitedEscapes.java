package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.setting.Setting;

/** The escapes in delimited text, as MySQL and PostgreSQL export it. */
final class DelimitedEscapes {
  static final String ADVICE =
      "if backslashes escape, as in a database's export, give " + Setting.ESCAPE + " '\\'";

  private DelimitedEscapes() {}

  /** The position after what the escape character at that position protects. */
  static int skip(byte[] buffer, int escape, int limit) {
    boolean isCrLf = escape + 2 < limit && buffer[escape + 1] == '\r' && buffer[escape + 2] == '\n';
    return Math.min(escape + (isCrLf ? 3 : 2), limit);
  }

  /** Whether the cell is {@code \N}. */
  static boolean isNull(byte[] buffer, int start, int end, int escape) {
    return end - start == 2 && buffer[start] == escape && buffer[start + 1] == 'N';
  }

  /**
   * Appends a cell without its escapes and doubled quotes.
   *
   * @param quote {@link Quoting.Mark#NONE}'s code unless the cell is quoted
   */
  static void unescape(byte[] bytes, int start, int end, int quote, int escape, Bytes target) {
    int next = target.extend(end - start);
    byte[] out = target.array();
    for (int at = start; at < end; at++) {
      if (bytes[at] != escape) {
        out[next++] = bytes[at];
        at += bytes[at] == quote ? 1 : 0;
      } else if (++at < end) {
        out[next++] = meaningOf(bytes[at]);
      }
    }
    target.truncate(next);
  }

  private static byte meaningOf(byte escaped) {
    return switch (escaped) {
      case '0' -> 0;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0B;
      case 'Z' -> 0x1A;
      default -> escaped;
    };
  }

  /** Whether text has a cell {@code \N}, or a backslash before a quote within a cell. */
  static boolean areShownBy(byte[] text, int from, int to, char separator) {
    for (int at = from; at + 1 < to; at++) {
      if (text[at] == '\\') {
        boolean startsCell = at == from || isDelimiter(text[at - 1], separator);
        boolean endsCell = at + 2 == to || isDelimiter(text[at + 2], separator);
        if (text[at + 1] == 'N' ? startsCell && endsCell : text[at + 1] == '"' && !endsCell) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a backslash in a row's text stands before a quote, a separator or the row's end. */
  static boolean mayExplainCells(byte[] text, int from, int to, char separator) {
    for (int at = from; at < to; at++) {
      if (text[at] == '\\' && (at + 1 == to || text[at + 1] == separator || text[at + 1] == '"')) {
        return true;
      }
    }
    return false;
  }

  private static boolean isDelimiter(byte b, char separator) {
    return b == separator || LineEnds.isBreak(b);
  }
}
