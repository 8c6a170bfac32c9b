package dev.tidemark.job;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Zones;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text form of {@link Windows}. */
final class WindowSyntax {
  /** An offset starts with a digit or PT and ends with its unit, unlike the end of Etc/GMT+5. */
  private static final Pattern OFFSET =
      Pattern.compile("(?i)(?<=[\\w ])([+-]) *((?:\\d|pt?\\d)[\\w. ]*[a-z]|0)\\s*(?=@|$)");

  private WindowSyntax() {}

  static Windows parse(String text) {
    String rest = text.strip();
    Duration offset = Duration.ZERO;
    Matcher shift = OFFSET.matcher(rest);
    if (shift.find()) {
      offset = Durations.parse(shift.group(2)).multipliedBy(shift.group(1).equals("-") ? -1 : 1);
      rest = rest.substring(0, shift.start()) + rest.substring(shift.end());
    }
    int at = rest.indexOf('@');
    ZoneId zone = at < 0 ? ZoneOffset.UTC : Zones.parse(rest.substring(at + 1).strip());
    String[] parts = (at < 0 ? rest : rest.substring(0, at)).split("[:/]", -1);
    switch (parts[0].strip().toLowerCase(Locale.ROOT) + parts.length) {
      case "tumbling2" -> {
        return Windows.tumbling(Durations.parse(parts[1]), offset, zone);
      }
      case "sliding3" -> {
        return Windows.sliding(Durations.parse(parts[1]), Durations.parse(parts[2]), offset, zone);
      }
      case "session2" -> {
        if (offset.isZero() && at < 0) {
          return Windows.session(Durations.parse(parts[1]));
        }
      }
      case "calendar2" -> {
        for (Windows.CalendarUnit unit : Windows.CalendarUnit.values()) {
          if (offset.isZero() && unit.name().equalsIgnoreCase(parts[1].strip())) {
            return Windows.calendar(unit, zone);
          }
        }
      }
      default -> {}
    }
    throw new IllegalArgumentException(
        "'"
            + text
            + "' is not a window; write tumbling:10m, sliding:1h/5m, session:30m, or calendar:day,"
            + " week or month. With an offset and a zone, write tumbling:1d+6h@Europe/Paris");
  }
}
