package dev.tidemark.formats.time;

import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A likely pattern for a time whose numbers run from the year or the month down to the second, with
 * any punctuation or none, like {@code 081109 203615}. It is only ever suggested, never applied.
 *
 * @param start where the time is in the text that was searched
 */
public record PatternGuess(String time, int start, String pattern) {
  /** Its groups are those of {@link #LETTERS}. */
  private static final Pattern NUMBERS =
      Pattern.compile(
          "(?<![\\d.:])(?:((?:19|20)?\\d\\d)[-/.]?)?(0[1-9]|1[0-2])[-/.]?(0[1-9]|[12]\\d|3[01])"
              + "[-_ T]([01]\\d|2[0-3])[-:.]?([0-5]\\d)[-:.]?([0-5]\\d)(?:[.,:](\\d{1,9}))?(?!\\d)");

  private static final List<String> LETTERS = List.of("y", "M", "d", "H", "m", "s", "S");

  /** For the first such time in the text. */
  public static Optional<PatternGuess> in(String text) {
    Matcher found = NUMBERS.matcher(text);
    if (!found.find()) {
      return Optional.empty();
    }
    StringBuilder pattern = new StringBuilder();
    int at = found.start();
    for (int group = 1; group <= LETTERS.size(); group++) {
      if (found.group(group) != null) {
        pattern.append(text.substring(at, found.start(group)).replace("T", "'T'"));
        pattern.append(LETTERS.get(group - 1).repeat(found.group(group).length()));
        at = found.end(group);
      }
    }
    return Optional.of(new PatternGuess(found.group(), found.start(), pattern.toString()));
  }

  /** The settings that read such times. */
  public String settings() {
    String format = Setting.TIME_FORMAT + " \"" + pattern + "\"";
    return pattern.startsWith("y") ? format : format + " " + Setting.YEAR + " YEAR";
  }
}
