package dev.tidemark.advisor.report;

import dev.tidemark.advisor.Advice;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.Windows;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * The recommendation as each engine spells it.
 *
 * @param call the user's own arguments, without those for the watermark
 */
public record Settings(Advice advice, List<String> call, String timeColumn) {
  private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1_000, 1};
  private static final String[] UNITS = {"Day", "Hour", "Minute", "Second", "Millisecond"};

  /** By engine, in the order in which to show them. */
  public Map<String, String> byEngine() {
    long delay = advice.delayMillis();
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("Tidemark", tidemark());
    settings.put(
        "Flink DataStream",
        "WatermarkStrategy.forBoundedOutOfOrderness("
            + java(flinkDelay())
            + ")"
            + idle().map(idle -> ".withIdleness(" + java(idle) + ")").orElse(""));
    settings.put("Flink SQL", flinkSql());
    String quoted = timeColumn.replace("\\", "\\\\").replace("\"", "\\\"");
    settings.put(
        "Spark",
        ".withWatermark(\""
            + quoted
            + "\", \""
            + inUnits(delay)
            + " "
            + UNITS[unitOf(delay)].toLowerCase(Locale.ROOT)
            + "s\")");
    settings.put(
        "Kafka Streams",
        kafkaStreams(Saturating.add(delay, advice.question().lateness().toMillis())));
    return settings;
  }

  /** Flink keeps a watermark for each split, as Tidemark does for each partition. */
  private long flinkDelay() {
    return advice.partitioned().map(Advice.Partitioned::delayMillis).orElse(advice.delayMillis());
  }

  private Optional<Long> idle() {
    return advice.partitioned().flatMap(Advice.Partitioned::idleTimeout).map(Duration::toMillis);
  }

  private String tidemark() {
    StringJoiner command = new StringJoiner(" ", "tidemark run ", "");
    call.forEach(
        argument ->
            command.add(
                argument.matches("[\\w./:,=@%+-]+")
                    ? argument
                    : "'" + argument.replace("'", "'\\''") + "'"));
    command.add(
        "--window " + Objects.requireNonNullElse(advice.question().windows(), "tumbling:1m"));
    command.add("--delay " + Durations.format(flinkDelay()));
    idle().ifPresent(idle -> command.add("--idle " + Durations.format(idle)));
    return command.toString();
  }

  private String flinkSql() {
    String column = "`" + timeColumn.replace("`", "``") + "`";
    // This watermark includes its own value, so it needs a millisecond more than the DataStream
    // one.
    String interval = sqlInterval(Saturating.add(flinkDelay(), 1));
    return "WATERMARK FOR "
        + column
        + " AS "
        + column
        + " - "
        + interval
        + idle()
            .map(idle -> "\nSET 'table.exec.source.idle-timeout' = '" + idle / 1000 + " s';")
            .orElse("");
  }

  /** The leading field of an interval has two digits unless it is told otherwise. */
  private static String sqlInterval(long millis) {
    if (millis < 100_000) {
      return "INTERVAL '" + BigDecimal.valueOf(millis, 3) + "' SECOND";
    }
    Duration d = Duration.ofMillis(millis);
    return String.format(
        Locale.ROOT,
        "INTERVAL '%d %02d:%02d:%02d.%03d' DAY%s TO SECOND",
        d.toDays(),
        d.toHoursPart(),
        d.toMinutesPart(),
        d.toSecondsPart(),
        d.toMillisPart(),
        d.toDays() < 100 ? "" : "(" + Long.toString(d.toDays()).length() + ")");
  }

  private String kafkaStreams(long grace) {
    Windows windows =
        Objects.requireNonNullElse(
            advice.question().windows(), Windows.tumbling(Duration.ofMinutes(1)));
    String arguments = "(" + java(windows.span().toMillis()) + ", " + java(grace) + ")";
    if (windows instanceof Windows.Fixed fixed) {
      return "TimeWindows.ofSizeAndGrace"
          + arguments
          + (fixed.slide().equals(fixed.size())
              ? ""
              : ".advanceBy(" + java(fixed.slide().toMillis()) + ")");
    }
    return windows instanceof Windows.Session
        ? "SessionWindows.ofInactivityGapAndGrace" + arguments
        : "// Windows of your own, with a grace period of " + java(grace);
  }

  private static String java(long millis) {
    if (millis == 0) {
      return "Duration.ZERO";
    }
    String unit = UNITS[unitOf(millis)].replace("Millisecond", "Milli");
    return "Duration.of"
        + unit
        + "s("
        + inUnits(millis)
        + (inUnits(millis) > Integer.MAX_VALUE ? "L)" : ")");
  }

  private static long inUnits(long millis) {
    return millis / UNIT_MILLIS[unitOf(millis)];
  }

  /** The largest unit that divides it. */
  private static int unitOf(long millis) {
    int unit = millis == 0 ? UNITS.length - 2 : 0;
    while (millis % UNIT_MILLIS[unit] != 0) {
      unit++;
    }
    return unit;
  }
}
