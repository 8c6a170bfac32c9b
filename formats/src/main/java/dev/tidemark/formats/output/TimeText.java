package dev.tidemark.formats.output;

import dev.tidemark.job.internal.Bytes;
import java.time.LocalDate;

/** Prints times as {@link Instant} does, but fast for a column of times that are close together. */
final class TimeText {
  private static final long DAY = 86_400_000;

  private final Bytes text = new Bytes();
  private long day = Long.MIN_VALUE;
  private int dateLength;
  private long time;

  /** Valid until the next call. */
  Bytes of(long epochMillis) {
    if (day != Math.floorDiv(epochMillis, DAY)) {
      day = Math.floorDiv(epochMillis, DAY);
      text.clear();
      text.append(LocalDate.ofEpochDay(day) + "T");
      dateLength = text.length();
    } else if (time == epochMillis) {
      return text;
    }
    time = epochMillis;
    text.truncate(dateLength);
    int millis = (int) Math.floorMod(epochMillis, DAY);
    appendTwoDigits(millis / 3_600_000);
    text.append(':');
    appendTwoDigits(millis / 60_000 % 60);
    text.append(':');
    appendTwoDigits(millis / 1000 % 60);
    if (millis % 1000 != 0) {
      text.append('.');
      text.append('0' + millis / 100 % 10);
      appendTwoDigits(millis % 100);
    }
    text.append('Z');
    return text;
  }

  private void appendTwoDigits(int value) {
    text.append('0' + value / 10);
    text.append('0' + value % 10);
  }
}
