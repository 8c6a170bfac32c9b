package dev.tidemark.formats.time;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The letters of a time pattern, and the usual slips in them, such as mm for the month. */
final class PatternLetters {
  private static final Pattern QUOTED_OR_RUN = Pattern.compile("'[^']*'|([A-Za-z])\\1*");
  private static final String HOURS = "HhKk";
  private static final String YEARS_AND_DAYS = "yYudD";

  /** One letter, repeated from {@code start} to {@code end}. */
  private record Run(char letter, int start, int end) {
    int length() {
      return end - start;
    }
  }

  private final String pattern;
  private final List<Run> runs = new ArrayList<>();

  PatternLetters(String pattern) {
    this.pattern = pattern;
    for (Matcher found = QUOTED_OR_RUN.matcher(pattern); found.find(); ) {
      if (found.group(1) != null) {
        runs.add(new Run(pattern.charAt(found.start()), found.start(), found.end()));
      }
    }
  }

  boolean hasAnyOf(String letters) {
    return runs.stream().anyMatch(run -> letters.indexOf(run.letter()) >= 0);
  }

  /** Where the pattern has a zone's abbreviation, or -1. */
  int zoneAbbreviationAt() {
    return runs.stream()
        .filter(run -> run.letter() == 'z' && run.length() < 4)
        .mapToInt(Run::start)
        .findFirst()
        .orElse(-1);
  }

  /** Such a pattern reads many times without a complaint, and wrongly. */
  boolean swapsMonthAndMinute() {
    boolean hasMonthAsMinute = false;
    boolean hasMinuteAsMonth = false;
    for (int i = 0; i < runs.size(); i++) {
      hasMonthAsMinute |= isMonthForMinute(i);
      hasMinuteAsMonth |= isMinuteInDate(i);
    }
    return hasMonthAsMinute && hasMinuteAsMonth && !hasRealMonth();
  }

  /** The pattern without its slips; the same pattern if it has none. */
  String corrected() {
    StringBuilder corrected = new StringBuilder(pattern);
    for (int i = runs.size() - 1; i >= 0; i--) {
      corrected.replace(runs.get(i).start(), runs.get(i).end(), meantBy(i));
    }
    return corrected.toString();
  }

  private String meantBy(int i) {
    Run run = runs.get(i);
    char letter =
        switch (run.letter()) {
          case 'M' -> isMonthForMinute(i) ? 'm' : 'M';
          case 'm' -> isMinuteInDate(i) && !hasRealMonth() ? 'M' : 'm';
          case 'Y' -> hasAnyOf("w") ? 'Y' : 'y';
          case 'D' -> run.length() <= 2 && (hasAnyOf("ML") || isNextTo(i, "m")) ? 'd' : 'D';
          case 'h' -> hasAnyOf("aAtB") ? 'h' : 'H';
          case 'H' -> hasAnyOf("at") ? 'h' : 'H';
          case 'S' -> is(i - 1, "mM") && run.length() <= 2 ? 's' : 'S';
          case 's' -> is(i - 1, "sS") ? 'S' : 's';
          case 'f' -> 'S';
          case 't' -> 'a';
          case 'A' -> hasAnyOf("h") ? 'a' : 'A';
          default -> run.letter();
        };
    return switch (letter) {
      case 'T' -> "'T'";
      case 'a' -> "a";
      default -> String.valueOf(letter).repeat(run.length());
    };
  }

  private boolean isMonthForMinute(int i) {
    if (!is(i, "M") || runs.get(i).length() > 2 || !is(i - 1, HOURS)) {
      return false;
    }
    String between = pattern.substring(runs.get(i - 1).end(), runs.get(i).start());
    // The month may follow the hour, as in HH MM/dd.
    return between.equals(":") || !is(i + 1, YEARS_AND_DAYS);
  }

  private boolean isMinuteInDate(int i) {
    return is(i, "m") && !is(i - 1, HOURS) && isNextTo(i, YEARS_AND_DAYS);
  }

  private boolean hasRealMonth() {
    for (int i = 0; i < runs.size(); i++) {
      if (is(i, "ML") && !isMonthForMinute(i)) {
        return true;
      }
    }
    return false;
  }

  private boolean isNextTo(int i, String letters) {
    return is(i - 1, letters) || is(i + 1, letters);
  }

  private boolean is(int i, String letters) {
    return i >= 0 && i < runs.size() && letters.indexOf(runs.get(i).letter()) >= 0;
  }
}
