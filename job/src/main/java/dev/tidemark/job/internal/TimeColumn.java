package dev.tidemark.job.internal;

import java.util.List;

/**
 * Where an input has its event time and in which form, for writing another engine's settings.
 *
 * @param path the column's name, and for a nested field each further step: a member's name, or an
 *     index like {@code [0]}. Empty for the timestamp of a Kafka record.
 * @param format as the setting {@code time-format} takes it
 */
public record TimeColumn(List<String> path, String format) {
  public static final TimeColumn RECORD_TIMESTAMP = new TimeColumn(List.of(), "epoch-ms");

  public boolean isEpoch() {
    return format.startsWith("epoch-") && !format.equals("epoch-days");
  }

  public static boolean isIndex(String step) {
    return step.matches("\\[\\d{1,9}]");
  }

  public static int indexOf(String step) {
    return Integer.parseInt(step.substring(1, step.length() - 1));
  }
}
