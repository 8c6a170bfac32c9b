package dev.tidemark.formats.records;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Tells the format of a log from its first lines, and makes its layout. */
final class LogSniffer {
  private final Sample sample;
  private final LayoutOptions options;
  private final List<WantedField> wanted;
  private final List<String> lines;

  LogSniffer(Sample sample, LayoutOptions options, List<WantedField> wanted) {
    this.sample = sample;
    this.options = options;
    this.wanted = wanted;
    lines = sample.firstLines().stream().map(Colours::removeFrom).toList();
  }

  LogLayout layoutOf(Format format) {
    boolean isMultiline = options.multiline();
    return switch (format) {
      case ACCESS_LOG -> PatternLayout.of(AccessLogPattern.PATTERN, isMultiline, wanted);
      case SYSLOG -> PatternLayout.of(syslogPattern(), isMultiline, wanted);
      case TEXT_LOG -> PatternLayout.of(LogPatterns.TEXT_LOG, isMultiline, wanted);
      case LOGFMT -> LogfmtLayout.of(sample, isMultiline, wanted);
      case W3C -> W3cLayout.of(sample, options, wanted);
      case CONTAINER_LOG -> ContainerLogLayout.of(lines, options, wanted);
      default -> throw new IllegalArgumentException(format + " is not a log's format");
    };
  }

  private LinePattern syslogPattern() {
    return lines.stream().anyMatch(LogSniffer::isSyslog5424)
        ? LogPatterns.SYSLOG_5424
        : LogPatterns.SYSLOG;
  }

  private static boolean isSyslog5424(String line) {
    return line.contains(">1 ") && LogPatterns.SYSLOG_5424.matches(line);
  }

  /** Whether a {@code #Fields:} line is the header, and not a comment above another header. */
  boolean hasW3cHeader() {
    return sample.keptLines().stream().anyMatch(W3cLayout::isHeader)
        && (lines.isEmpty() || lines.get(0).chars().filter(Character::isDigit).count() >= 4);
  }

  /**
   * The format of lines that are plainly a log's, and no table's. Each check starts with a cheap
   * one, so that a table does not pay for compiling the patterns.
   *
   * @param isTime tells a time from other text
   */
  Optional<Format> plainFormat(Predicate<String> isTime) {
    if (mostLines(line -> line.contains("] \"") && AccessLogPattern.PATTERN.matches(line))) {
      return Optional.of(Format.ACCESS_LOG);
    }
    if (mostLines(line -> line.contains(" std") && LogPatterns.CRI.matches(line))) {
      return Optional.of(Format.CONTAINER_LOG);
    }
    if (mostLines(LogSniffer::isSyslog5424)) {
      return Optional.of(Format.SYSLOG);
    }
    if (isLogfmt(lines.get(0)) || mostLines(LogSniffer::isLogfmt)) {
      return Optional.of(Format.LOGFMT);
    }
    // A time that is asked for by name may be in a table of one column, below its header.
    boolean mayHaveBanner = wanted.stream().anyMatch(field -> field.position() == 0);
    for (String line : lines) {
      if (goesOnAfterTime(line, isTime)) {
        return formatAfterTime();
      }
      if (!mayHaveBanner || hasSeparator(line)) {
        break;
      }
    }
    return Optional.empty();
  }

  /** For text in which no table with the wanted columns was found. */
  Optional<Format> formatOfNoTable() {
    boolean startsAsTable =
        lines.isEmpty()
            || (hasSeparator(lines.get(0)) && !LogPatterns.TEXT_LOG.matches(lines.get(0)));
    return startsAsTable ? Optional.empty() : formatAfterTime();
  }

  private static boolean hasSeparator(String line) {
    return line.chars().anyMatch(c -> ",;|\t".indexOf(c) >= 0);
  }

  /** By most lines, since a log may begin with half a line. */
  private boolean mostLines(Predicate<String> test) {
    return 2 * lines.stream().filter(test).count() >= lines.size();
  }

  private static boolean isLogfmt(String line) {
    LogfmtPairs pairs = new LogfmtPairs(line);
    return LogfmtPairs.startsWithPair(line)
        && pairs.next()
        && pairs.key().matches("[\\w.@/-]+")
        && pairs.next();
  }

  /**
   * Whether the line begins with a time that is no cell of a table: the text up to the first
   * separator is more than the time, or that separator is the comma before the milliseconds.
   */
  private static boolean goesOnAfterTime(String line, Predicate<String> isTime) {
    if (line.chars().filter(Character::isDigit).count() < 6 || !line.contains(" ")) {
      return false;
    }
    Matcher time = LogPatterns.LEADING_TIME.matcher(line);
    if (!time.lookingAt() || !isFollowedByText(time, line)) {
      return false;
    }
    String rest = line.substring(time.end());
    String restOfCell = rest.split("[,;|\t]", 2)[0];
    boolean mayBeZone =
        restOfCell.matches(" [A-Z]{2,5}") && !LogPatterns.ANY_LEVEL.matcher(restOfCell).find();
    return time.group().matches(".*:\\d\\d,\\d{3}\\b.*")
        || !(restOfCell.isBlank() || mayBeZone || isTime.test(time.group() + restOfCell));
  }

  private static boolean isFollowedByText(Matcher time, String line) {
    return line.startsWith(" ", time.end())
        || line.startsWith("\u00A0", time.end())
        || line.startsWith(": ", time.end())
        || (time.group().endsWith("]") && line.startsWith("[", time.end()));
  }

  /**
   * For a log whose records begin with their time, perhaps below a banner: the format that has the
   * wanted columns. Empty for any other text, and if a position asks for a table's column.
   */
  Optional<Format> formatAfterTime() {
    List<String> rests = textsAfterTime();
    if (rests.isEmpty() || wanted.stream().anyMatch(field -> field.position() > 0)) {
      return Optional.empty();
    }
    long senders = rests.stream().filter(LogSniffer::startsWithSender).count();
    boolean isSyslog = 2 * senders > rests.size();
    if (isSyslog && hasAll(LogPatterns.SYSLOG.header())) {
      return Optional.of(Format.SYSLOG);
    }
    if (hasAll(LogPatterns.TEXT_LOG.header())) {
      return Optional.of(Format.TEXT_LOG);
    }
    if (senders > 0 && hasAll(LogPatterns.SYSLOG.header())) {
      return Optional.of(Format.SYSLOG);
    }
    if (hasAll(Header.of(LogfmtLayout.keysIn(sample.keptLines())))) {
      return Optional.of(Format.LOGFMT);
    }
    return Optional.of(isSyslog ? Format.SYSLOG : Format.TEXT_LOG);
  }

  private List<String> textsAfterTime() {
    return sample.keptLines().stream()
        .map(Colours::removeFrom)
        .<String>mapMulti(
            (line, rests) -> {
              Matcher time = LogPatterns.LEADING_TIME.matcher(line);
              if (time.lookingAt() && isFollowedByText(time, line)) {
                rests.accept(line.substring(time.end()));
              }
            })
        .toList();
  }

  private static boolean startsWithSender(String afterTime) {
    return LogPatterns.SYSLOG_SENDER.matcher(afterTime).lookingAt();
  }

  private boolean hasAll(Header columns) {
    return wanted.stream()
        .allMatch(
            field ->
                field.position() == 0
                    || !columns.named(field.reference()).isEmpty()
                    || !columns.named(field.reference().split("\\.", 2)[0]).isEmpty());
  }
}
