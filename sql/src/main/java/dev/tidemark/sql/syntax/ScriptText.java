package dev.tidemark.sql.syntax;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import java.io.Serializable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The text of a script.
 *
 * @param name what messages call it, such as its path
 */
public record ScriptText(String name, String text) implements Serializable {
  private static final int SHOWN_BEFORE_MARK = 70;
  private static final int SHOWN_WIDTH = 120;

  /** Whether the text has a password, as an option's value or in a URL. */
  public static boolean hasSecrets(String text) {
    return !new Secrets(text).masked().equals(text);
  }

  /** Such as {@code job.sql line 12}. */
  public String place(SqlParserPos place) {
    return name + " line " + Math.max(1, place.getLineNum());
  }

  /** The mistake with its place, its line, and a mark under the part that is meant. */
  public UsageException refusal(SqlMistake mistake) {
    SqlParserPos place = mistake.place();
    Secrets secrets = new Secrets(text);
    String line =
        secrets
            .masked()
            .lines()
            .skip(Math.max(0, place.getLineNum() - 1))
            .findFirst()
            .orElse("")
            .replace('\t', ' ');
    String message = String.valueOf(mistake.getMessage());
    // Only the parser quotes what stands in an option's value.
    if (message.startsWith("unexpected") && line.contains("*")) {
      message = secrets.hideIn(message);
    }
    SqlMistake shown = new SqlMistake(place, message);
    if (place.getLineNum() == 0 || line.isBlank()) {
      return new UsageException(Texts.printable(place(place) + ": " + message), shown);
    }
    int start = Math.min(Math.max(0, place.getColumnNum() - 1), line.length());
    int end = place.getEndLineNum() == place.getLineNum() ? place.getEndColumnNum() : line.length();
    int first = Math.max(0, start - SHOWN_BEFORE_MARK);
    int last = Math.min(line.length(), first + SHOWN_WIDTH);
    String before = (first > 0 ? "..." : "") + Texts.printable(line.substring(first, start));
    String number = Integer.toString(place.getLineNum());
    return new UsageException(
        String.join(
            "\n",
            Texts.printable(place(place) + ", column " + (start + 1) + ": " + message),
            "  "
                + number
                + " | "
                + before
                + Texts.printable(line.substring(start, last))
                + (last < line.length() ? "..." : ""),
            "  "
                + " ".repeat(number.length())
                + " | "
                + " ".repeat(before.length())
                + "^".repeat(Math.max(1, Math.min(end, last) - start))),
        shown);
  }
}
