package dev.tidemark.formats.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.core.strategy.Stateful;

/** Reads the times of one column. It may remember the rows before, so each column has its own. */
public interface TimeParser extends Stateful {
  long UNREADABLE = Long.MIN_VALUE;

  /** Milliseconds since the epoch, floored, or {@link #UNREADABLE}. */
  long parse(byte[] bytes, int start, int end);

  default long parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return parse(bytes, 0, bytes.length);
  }

  /** Completes "the value is not ...", for text that {@link #parse} could not read. */
  String expectation(String text);
}
