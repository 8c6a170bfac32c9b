package dev.tidemark.formats.number;

import dev.tidemark.job.internal.Texts;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What stands before a number's fraction. The other mark may then group its thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private static final int LONGEST_TEXT = 1000;

  /** Space, the no-break and thin spaces, and the Swiss apostrophe in both its forms. */
  private static final String OTHER_GROUP_MARKS = " \u00A0\u202F\u2009'\u2019";

  final char mark;
  private final char groupMark;

  DecimalMark(char mark, char groupMark) {
    this.mark = mark;
    this.groupMark = groupMark;
  }

  public static DecimalMark parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "point", "dot", "." -> POINT;
      case "comma", "," -> COMMA;
      default ->
          throw new IllegalArgumentException(
              Texts.quote(text) + " is not a decimal mark; use point or comma");
    };
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The number that the text is with this mark, if it is one. It may be beyond the limits. */
  Optional<BigDecimal> read(String text) {
    if (text.isEmpty() || text.length() > LONGEST_TEXT) {
      return Optional.empty();
    }
    String signed = text.replace('\u2212', '-');
    int start = signed.startsWith("-") || signed.startsWith("+") ? 1 : 0;
    int wholeEnd = start;
    while (wholeEnd < signed.length()
        && (isDigit(signed.charAt(wholeEnd)) || isGroupMark(signed.charAt(wholeEnd)))) {
      wholeEnd++;
    }
    String whole = ungrouped(signed.substring(start, wholeEnd));
    String rest = signed.substring(wholeEnd);
    if (whole == null
        || rest.indexOf(groupMark) >= 0
        || (!rest.isEmpty() && rest.charAt(0) != mark && (rest.charAt(0) | 0x20) != 'e')) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new BigDecimal(signed.substring(0, start) + whole + rest.replace(mark, '.')));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** The digits, if any groups are of three, or as in India of two before the last. Else null. */
  private @Nullable String ungrouped(String whole) {
    int firstMark = 0;
    while (firstMark < whole.length() && isDigit(whole.charAt(firstMark))) {
      firstMark++;
    }
    if (firstMark == whole.length()) {
      return whole;
    }
    String[] groups = whole.split("\\" + whole.charAt(firstMark), -1);
    boolean valid =
        firstMark >= 1
            && firstMark <= 3
            && whole.charAt(0) != '0'
            && groups[groups.length - 1].length() == 3;
    for (int i = 1; i < groups.length - 1; i++) {
      boolean indian = groups[i].length() == 2 && firstMark <= 2 && whole.charAt(firstMark) == ',';
      valid &= groups[i].length() == groups[1].length() && (groups[i].length() == 3 || indian);
    }
    String digits = String.join("", groups);
    return valid && digits.chars().allMatch(DecimalMark::isDigit) ? digits : null;
  }

  private boolean isGroupMark(char c) {
    return c == groupMark || OTHER_GROUP_MARKS.indexOf(c) >= 0;
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }
}
