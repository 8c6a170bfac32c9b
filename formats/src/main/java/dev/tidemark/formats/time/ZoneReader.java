package dev.tidemark.formats.time;

import static dev.tidemark.formats.time.TextCursor.NONE;
import static dev.tidemark.formats.time.TimeParser.UNREADABLE;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what follows a time of day: an offset, a zone's abbreviation, or a zone's id. */
final class ZoneReader {
  static final long NO_OFFSET = Long.MAX_VALUE;

  private static final List<String> UTC = List.of("z", "utc", "gmt", "ut");

  private static final class Ids {
    static final Set<String> ALL = ZoneId.getAvailableZoneIds();
  }

  private final TextCursor text;
  final ZoneAbbreviations abbreviations;

  /** The word that stood in the place of the last time's offset, in capitals; or empty. */
  String word = "";

  /** What that word means, if it is an abbreviation. */
  ZoneAbbreviations.@Nullable Meaning meaning;

  /** The same if it is an id, like Europe/Oslo. */
  @Nullable ZoneId id;

  ZoneReader(TextCursor text, ZoneId zone) {
    this.text = text;
    abbreviations = new ZoneAbbreviations(zone, false);
  }

  /**
   * The offset in milliseconds, or {@link TimeParser#UNREADABLE}. With {@link #NO_OFFSET}, there
   * may be a {@link #meaning} or an {@link #id}.
   */
  long read() {
    word = "";
    meaning = null;
    id = null;
    text.skipSpaces();
    boolean isUtc = text.word(UTC) != NONE;
    long offset =
        text.peek() == '+' || text.peek() == '-' ? readSignedOffset() : isUtc ? 0 : NO_OFFSET;
    text.skipSpaces();
    if (offset == NO_OFFSET) {
      if (text.isAtEnd() || text.isAtDigit(0)) {
        return NO_OFFSET;
      }
      offset = readName() ? NO_OFFSET : UNREADABLE;
      text.skipSpaces();
    }
    // Java, JavaScript and Go each add the zone's name after the offset, which already says all.
    if (!text.acceptRestWithin('[', ']')
        && !text.acceptRestWithin('(', ')')
        && !isUtc
        && word.isEmpty()) {
      skipName();
    }
    return offset;
  }

  private boolean readName() {
    boolean isBracketed = text.acceptAnyOf("[(");
    String name = text.name();
    if (name.indexOf('/') >= 0) {
      id = Ids.ALL.contains(name) ? ZoneId.of(name) : null;
    }
    word = name.toUpperCase(Locale.ROOT);
    if (id == null && !word.isEmpty()) {
      meaning = abbreviations.meaningOf(word);
    }
    return (id != null || meaning != null) && (!isBracketed || text.acceptAnyOf("])"));
  }

  private void skipName() {
    if (text.isAtLetter()) {
      int start = text.position;
      String name = text.name();
      boolean isCapitals = name.chars().allMatch(c -> c >= 'A' && c <= 'Z');
      boolean isZone =
          isCapitals ? !name.equals("AM") && !name.equals("PM") : Ids.ALL.contains(name);
      text.position = isZone ? text.position : start;
    }
  }

  long readSignedOffset() {
    int sign = text.peek() == '-' ? -1 : 1;
    if (!text.acceptAnyOf("+-")) {
      return UNREADABLE;
    }
    int hours = text.digits(text.isAtDigit(1) ? 2 : 1);
    int minutes = text.accept(':') || text.isAtDigit(0) ? text.digits(2) : 0;
    if (hours == NONE || hours > 18 || minutes == NONE || minutes > 59) {
      return UNREADABLE;
    }
    return sign * 60_000L * (60L * hours + minutes);
  }
}
