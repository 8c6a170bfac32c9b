package dev.tidemark.core.strategy;

import dev.tidemark.core.internal.Durations;
import java.util.Locale;

/** Reads the text form of a strategy. A name that holds punctuation stands in single quotes. */
final class StrategyText {
  private static final String PUNCTUATION = "(),=:'";
  private static final String FORMS = "bounded:5s, every:100, boundary:10s or marker:COLUMN";

  private final String text;
  private int position;

  private StrategyText(String text) {
    this.text = text;
  }

  static WatermarkStrategy parse(String text) {
    StrategyText parser = new StrategyText(text);
    WatermarkStrategy strategy = parser.strategy();
    if (parser.position < text.length()) {
      throw parser.expected("the end");
    }
    return strategy;
  }

  static String quoteIfNeeded(String name) {
    boolean plain =
        !name.isEmpty()
            && name.equals(name.strip())
            && name.chars().noneMatch(c -> c == '*' || PUNCTUATION.indexOf(c) >= 0);
    return plain ? name : "'" + name.replace("'", "''") + "'";
  }

  private WatermarkStrategy strategy() {
    String kind = word();
    return switch (kind.toLowerCase(Locale.ROOT)) {
      case "bounded" -> WatermarkStrategy.bounded(Durations.parse(argument()));
      case "every" -> WatermarkStrategy.everyNEvents(count(argument()));
      case "boundary" -> WatermarkStrategy.onTimestampBoundary(Durations.parse(argument()));
      case "marker" ->
          accept(':') ? WatermarkStrategy.onMarkers(word()) : WatermarkStrategy.onMarkers();
      default ->
          throw new IllegalArgumentException("'" + kind + "' is not a strategy; use " + FORMS);
    };
  }

  private static long count(String argument) {
    try {
      return Long.parseLong(argument);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "'" + argument + "' is not a number of events; write it like every:100", e);
    }
  }

  private String argument() {
    expect(':');
    return word();
  }

  private String word() {
    if (accept('\'')) {
      return restOfQuoted();
    }
    int start = position;
    while (position < text.length() && PUNCTUATION.indexOf(text.charAt(position)) < 0) {
      position++;
    }
    return text.substring(start, position).strip();
  }

  private String restOfQuoted() {
    StringBuilder word = new StringBuilder();
    while (true) {
      int quote = text.indexOf('\'', position);
      if (quote < 0) {
        position = text.length();
        throw expected("a closing quote");
      }
      word.append(text, position, quote);
      position = quote + 1;
      if (!text.startsWith("'", position)) {
        skipSpaces();
        return word.toString();
      }
      word.append('\'');
      position++;
    }
  }

  private void expect(char punctuation) {
    if (!accept(punctuation)) {
      throw expected("'" + punctuation + "'");
    }
  }

  private boolean accept(char punctuation) {
    skipSpaces();
    if (position < text.length() && text.charAt(position) == punctuation) {
      position++;
      return true;
    }
    return false;
  }

  private void skipSpaces() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
  }

  private IllegalArgumentException expected(String what) {
    return new IllegalArgumentException(
        "expected "
            + what
            + " at character "
            + (position + 1)
            + " of '"
            + text
            + "'; a strategy looks like "
            + FORMS);
  }
}
