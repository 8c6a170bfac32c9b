package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the values of some keys in a line of logfmt. The exact case wins, and then the first. */
final class LogfmtParser implements LineParser {
  /** The column of a time that stands in front of the pairs. */
  static final String LEADING_TIME = "time";

  private final List<String> keys;
  private final String remedy;
  private final boolean[] isExact;

  /**
   * @param remedy follows the problem of a line that is not logfmt
   */
  LogfmtParser(List<String> keys, String remedy) {
    this.keys = keys;
    this.remedy = remedy;
    isExact = new boolean[keys.size()];
  }

  @Override
  public @Nullable String parse(String line, @Nullable String[] values) {
    String time = LogfmtPairs.leadingTime(line);
    Arrays.fill(values, null);
    Arrays.fill(isExact, false);
    boolean hasPair = false;
    for (LogfmtPairs pairs = new LogfmtPairs(line); pairs.next(); hasPair = true) {
      if (pairs.hasOpenQuote()) {
        return "the value of " + Texts.quote(pairs.key()) + " opens a quote that does not close";
      }
      take(pairs, values);
    }
    for (int field = 0; time != null && field < values.length; field++) {
      if (keys.get(field).equalsIgnoreCase(LEADING_TIME)) {
        values[field] = time;
      }
    }
    return hasPair || time != null ? null : Texts.quote(line) + " has no key=value pair" + remedy;
  }

  private void take(LogfmtPairs pair, @Nullable String[] values) {
    for (int field = 0; field < values.length; field++) {
      String key = keys.get(field);
      if (!isExact[field] && pair.hasKey(key, values[field] == null)) {
        values[field] = pair.value();
        isExact[field] = pair.hasKey(key, false);
      }
    }
  }

  @Override
  public boolean startsRecord(String line) {
    return LogfmtPairs.startsWithPair(line) || LogfmtPairs.leadingTime(line) != null;
  }
}
