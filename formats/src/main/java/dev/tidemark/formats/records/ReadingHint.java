package dev.tidemark.formats.records;

import dev.tidemark.formats.time.PatternGuess;
import dev.tidemark.job.internal.setting.Placeholders;
import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The end of a message about text that cannot be read: its first line, and options to try. */
public final class ReadingHint {
  private static final int SHOWN_LENGTH = 160;
  private static final int SEARCHED_LENGTH = 2000;

  private ReadingHint() {}

  /** For an input with those first lines, in which the time column was not found. */
  static String forMissingTime(List<String> lines) {
    if (lines.isEmpty()) {
      return "";
    }
    String first = start(lines.get(0));
    Optional<String> options =
        lines.stream()
            .map(ReadingHint::start)
            .flatMap(line -> TableHint.of(line, first).or(() -> asLog(line)).stream())
            .findFirst();
    return shown("line", first, options);
  }

  /** The same for a log whose format is known, and has those columns. */
  static String forMissingTime(List<String> lines, List<String> columns) {
    Header header = Header.of(columns);
    if (lines.isEmpty() || header.named("time").isEmpty()) {
      return forMissingTime(lines);
    }
    String time = header.named("date").isEmpty() ? " time" : " date,time";
    return shown("line", lines.get(0), Optional.of(Setting.TIME + time));
  }

  /**
   * For an input of which no row could be read.
   *
   * @param record the first one
   * @param problem why it could not be read. If that speaks of a column, the layout was right.
   */
  public static String forUnreadable(String record, String problem) {
    String line = start(record.strip().lines().findFirst().orElse(""));
    return line.isEmpty() ? "" : shown("row", line, optionsFor(line, problem));
  }

  private static Optional<String> optionsFor(String line, String problem) {
    if (problem.endsWith(JsonScanner.ARRAY_WITHOUT_NAMES)) {
      return Optional.of("positions from 1 for its items, or in SQL column1, column2 and so on");
    }
    if (TableHint.hasSingleQuotes(line)) {
      return Optional.of(TableHint.SINGLE_QUOTES);
    }
    boolean hasColumns =
        problem.contains("column '")
            || problem.contains("#Fields:")
            || line.startsWith("{")
            || TableHint.of(line, line).isPresent();
    return hasColumns ? Optional.empty() : asLog(line);
  }

  private static String start(String line) {
    return line.substring(0, Math.min(line.length(), SEARCHED_LENGTH));
  }

  private static String shown(String noun, String line, Optional<String> options) {
    String start = line.length() <= SHOWN_LENGTH ? line : line.substring(0, SHOWN_LENGTH) + "...";
    return ". The first %s is '%s'%s"
        .formatted(
            noun, Placeholders.escape(start), options.map(text -> "; try " + text).orElse(""));
  }

  private static Optional<String> asLog(String line) {
    if (AccessLogPattern.PATTERN.matches(line)) {
      return Optional.of(withTime(Setting.FORMAT + " access-log"));
    }
    if (LogPatterns.TEXT_LOG.matches(line)) {
      return Optional.of(withTime(Setting.FORMAT + " text-log"));
    }
    Matcher time = LogPatterns.ANY_TIME.matcher(line);
    int knownTimeAt = time.find() ? time.start() : line.length();
    // A log's own time comes before those that its message mentions.
    Optional<PatternGuess> guess = PatternGuess.in(line).filter(own -> own.start() < knownTimeAt);
    if (guess.isPresent() || knownTimeAt == line.length()) {
      return guess.map(own -> withPatternFor(own.time()) + " " + own.settings());
    }
    for (LogfmtPairs pairs = new LogfmtPairs(line); pairs.next(); ) {
      if (pairs.value().equals(time.group()) && pairs.key().matches("[\\w.@-]+")) {
        return Optional.of(Setting.FORMAT + " logfmt " + Setting.TIME + " " + pairs.key());
      }
    }
    return Optional.of(withPatternFor(time.group()));
  }

  private static String withPatternFor(String time) {
    return withTime(Setting.PATTERN + " '(?<time>" + shapeOf(time) + ")'");
  }

  private static String withTime(String layout) {
    return layout + " " + Setting.TIME + " time";
  }

  /** A regular expression for times that are written like this one. */
  private static String shapeOf(String time) {
    if (time.matches("[\\d.]+")) {
      return "\\b1\\d{9}[\\d.]*";
    }
    return Pattern.compile("(?<=:\\d\\d)[.,]\\d+|\\d+|[A-Za-z]{2,}| +|[.+]")
        .matcher(time)
        .replaceAll(part -> Matcher.quoteReplacement(shapeOfPart(part.group())));
  }

  private static String shapeOfPart(String part) {
    char first = part.charAt(0);
    if (Character.isDigit(first)) {
      return "\\d+";
    }
    if (Character.isLetter(first)) {
      return "[A-Za-z]+";
    }
    if (first == ' ') {
      return " +";
    }
    // Many loggers leave out a fraction that is zero.
    return part.length() > 1 ? "(?:[.,]\\d+)?" : "\\" + first;
  }
}
