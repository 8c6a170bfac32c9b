package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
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
  private static final String SEPARATORS = "\t;|,";

  /**
   * For Google's glog and Kubernetes' klog, whose lines start like {@code I0131 10:00:00.000000}.
   */
  private static final String FOR_GLOG =
      "%s '^(?<level>[IWEF])(?<time>\\d{4} \\S+)' %s 'MMdd HH:mm:ss.SSSSSS' %s YEAR"
          .formatted(Setting.PATTERN, Setting.TIME_FORMAT, Setting.YEAR);

  private ReadingHint() {}

  /** For an input with those first lines, in which the time column was not found. */
  static String forMissingTime(List<String> lines) {
    if (lines.isEmpty()) {
      return "";
    }
    Optional<String> options =
        lines.stream()
            .map(ReadingHint::start)
            .flatMap(line -> asTable(line, lines.get(0)).or(() -> asLog(line)).stream())
            .findFirst();
    return shown(lines.get(0), options);
  }

  /**
   * For an input of which no row could be read.
   *
   * @param record the first one
   * @param problem why it could not be read. If that speaks of a column, the layout was right.
   */
  public static String forUnreadable(String record, String problem) {
    String line = start(record.strip().lines().findFirst().orElse(""));
    boolean hasColumns =
        problem.contains("column '")
            || problem.contains("#Fields:")
            || line.startsWith("{")
            || asTable(line, line).isPresent();
    return line.isEmpty() ? "" : shown(line, hasColumns ? Optional.empty() : asLog(line));
  }

  private static String start(String line) {
    return line.substring(0, Math.min(line.length(), SEARCHED_LENGTH));
  }

  private static String shown(String line, Optional<String> options) {
    String start = line.length() <= SHOWN_LENGTH ? line : line.substring(0, SHOWN_LENGTH) + "...";
    return ". The first line is '"
        + Placeholders.escape(start)
        + "'"
        + options.map(text -> "; try " + text).orElse("");
  }

  /** If a whole cell is a time, the option that names its column. */
  private static Optional<String> asTable(String line, String firstLine) {
    for (int i = 0; i < SEPARATORS.length(); i++) {
      String separator = Pattern.quote(SEPARATORS.substring(i, i + 1));
      String[] cells = line.replace("\"", "").split(separator, -1);
      String[] names = firstLine.replace("\"", "").split(separator, -1);
      for (int cell = 0; cells.length > 1 && cell < cells.length; cell++) {
        if (LogPatterns.ANY_TIME.matcher(cells[cell].strip()).matches()
            && !isLogLine(line, cell, cells)) {
          boolean isNamed = names.length == cells.length && names[cell].matches("[\\p{L} _.-]+");
          return Optional.of(
              Setting.TIME + " " + (isNamed ? Texts.quote(names[cell].strip()) : cell + 1));
        }
      }
    }
    return Optional.empty();
  }

  /** A comma may stand before the milliseconds, and some loggers put a tab before the level. */
  private static boolean isLogLine(String line, int timeCell, String[] cells) {
    return timeCell == 0
        && (cells[1].matches("\\d{3}[] ].*")
            || (line.contains("\t") && LogPatterns.ANY_LEVEL.matcher(cells[1]).matches()));
  }

  private static Optional<String> asLog(String line) {
    if (AccessLogPattern.PATTERN.matches(line)) {
      return Optional.of(withTime(Setting.FORMAT + " access-log"));
    }
    if (LogPatterns.TEXT_LOG.matches(line)) {
      return Optional.of(withTime(Setting.FORMAT + " text-log"));
    }
    if (line.matches("[IWEF]\\d{4} \\d\\d:\\d\\d:\\d\\d\\.\\d{6} .*")) {
      return Optional.of(withTime(FOR_GLOG));
    }
    Matcher time = LogPatterns.ANY_TIME.matcher(line);
    if (!time.find()) {
      return Optional.empty();
    }
    for (LogfmtPairs pairs = new LogfmtPairs(line); pairs.next(); ) {
      if (pairs.value().equals(time.group()) && pairs.key().matches("[\\w.@-]+")) {
        return Optional.of(Setting.FORMAT + " logfmt " + Setting.TIME + " " + pairs.key());
      }
    }
    return Optional.of(withTime(Setting.PATTERN + " '(?<time>" + shapeOf(time.group()) + ")'"));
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
