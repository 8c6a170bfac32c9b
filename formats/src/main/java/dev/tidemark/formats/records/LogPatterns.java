package dev.tidemark.formats.records;

import java.util.regex.Pattern;

/**
 * The patterns of logs whose lines begin with a time. They only find where the time ends, and leave
 * its meaning to the parsers of times.
 */
final class LogPatterns {
  private static final String MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*+";
  private static final String WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*+,? )";

  private static final String DATE =
      "(?:\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.](?:\\d{4}|\\d\\d)|\\d{8}"
          + ("|\\d\\d?[-/ ]" + MONTH + "[-/ ]\\d{4}")
          + ("|" + MONTH + " ++\\d\\d?(?:,? \\d{4})?)");

  private static final String TIME_OF_DAY =
      "\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?(?:\\h[AP]M\\b)?";

  /** After a space, a sign and two digits are an offset only before PostgreSQL's process id. */
  private static final String OFFSET =
      "(?:Z|[+-]\\d\\d(?::?\\d\\d)?| [+-][01]\\d(?::?(?:00|30|45)\\b|(?= \\[)))";

  /** Listed, since any other capitals after a time are more likely a level or a method. */
  private static final String ZONE_NAME =
      " (?:(?:UTC|GMT)(?:[+-][\\d:]++)?|(?:[ECMPAHNI]|AK|A[ECW]|NZ)[SD]T|[CEW]ES?T|(?:[BJK]|SA)ST"
          + "|[CEW]AT|MSK|HKT|SGT|PKT|WIB|BRT"
          + "|(?:Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific)/[\\w/+-]++)\\b";

  private static final String ZONE = OFFSET + "?(?:" + ZONE_NAME + ")?";

  /** As C's {@code ctime} writes it, with the year last. */
  private static final String YEAR_LAST =
      WEEKDAY + MONTH + " ++\\d\\d? " + TIME_OF_DAY + ZONE + " \\d{4}";

  private static final String EPOCH = "1\\d{9}(?:\\.\\d++|\\d{3})?";

  private static final String TIME =
      ("(?>" + YEAR_LAST)
          + ("|" + WEEKDAY + "?" + DATE + "(?:[T:_]| - |,?\\h++)" + TIME_OF_DAY + ZONE)
          + ("|" + EPOCH + ")(?!\\w|[:.,]\\d)");

  private static final String LEVEL =
      "TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRIT(?:ICAL)?|PANIC";

  /** Syslog's facility and severity, which a file has only if it was saved as it was sent. */
  private static final String PRIORITY = "(?:<\\d{1,3}>)?+";

  private static final String PROGRAM = "[^\\s\\[:]++";

  /** A time anywhere in a line. */
  static final Pattern ANY_TIME = Pattern.compile("(?<![\\w.])" + TIME);

  /** Its one group is the time at the start of a line. */
  static final Pattern LEADING_TIME = Pattern.compile(PRIORITY + "\\[?+(" + TIME + ")\\]?+");

  static final Pattern ANY_LEVEL = Pattern.compile("\\b(?:" + LEVEL + ")\\b");

  /** What follows the time in most of a syslog's lines. */
  static final Pattern SYSLOG_SENDER =
      Pattern.compile(
          " (?:(?!(?i:"
              + LEVEL
              + ") )[\\w.-]++ "
              + PROGRAM
              + "(?:\\[[^\\]]*+\\])?|"
              + (PROGRAM + "\\[[^\\]]*+\\]):"));

  static final LinePattern TEXT_LOG =
      LinePattern.builtIn(
          "a log whose lines begin with their time",
          ("(?s)^" + PRIORITY + "\\[?+(?<time>" + TIME + ")\\]?+")
              + ("(?=.{0,80}?\\b(?<level>" + LEVEL + "|(?<=[\\[:])(?i:" + LEVEL + ")(?=\\]))\\b|)")
              + "[:,]?+\\h*+(?:[-|] ++)?+(?<message>.*)",
          LinePattern.Writer.LOGGER);

  /** RFC 3164, and the same with a whole time, as rsyslog, journalctl and Heroku write it. */
  static final LinePattern SYSLOG =
      LinePattern.builtIn(
          "a syslog",
          ("(?s)^" + PRIORITY + "(?<time>" + TIME + "):?+ *+(?:(?<host>\\S++)(?<!:) ++)?+")
              + ("(?:(?<program>" + PROGRAM + ")(?:\\[(?<pid>[^\\]]*+)\\])?:(?: |$))?+")
              + "(?<message>.*)",
          LinePattern.Writer.LOGGER);

  /**
   * RFC 5424, perhaps after the length that frames a message. Structured data is in the message.
   */
  static final LinePattern SYSLOG_5424 =
      LinePattern.builtIn(
          "a syslog",
          "(?s)^(?:\\d++ )?<\\d{1,3}>1 (?<time>\\S++) (?<host>\\S++) (?<program>\\S++) (?<pid>\\S++)"
              + " \\S++ ?+(?:-(?: |$))?+\\uFEFF?+(?<message>.*)",
          LinePattern.Writer.LOGGER);

  /** A line of a container, as containerd and CRI-O write it. */
  static final LinePattern CRI =
      LinePattern.builtIn(
          "a container's log",
          "(?s)^(?<time>\\d\\S++) (?<stream>stdout|stderr) [PF](?::\\S*+)?+(?: |$)(?<log>.*)",
          LinePattern.Writer.SERVER);

  private LogPatterns() {}
}
