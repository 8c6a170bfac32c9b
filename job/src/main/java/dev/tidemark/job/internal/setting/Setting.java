package dev.tidemark.job.internal.setting;

import java.util.Locale;

/**
 * A setting that a message can name. A library writes {@code "raise " + Setting.MAX_DELAY}, which
 * leaves a placeholder in the text. Whatever shows that text passes it through {@link
 * SettingNames#spell}, so the user reads {@code --max-delay} on the command line, and {@code
 * max-delay} with a job file or in Java.
 */
public enum Setting {
  ACCEPT_CHANGES,
  ACCEPT_GAPS,
  ADVANCE_WHEN_QUIET,
  AGG,
  ARRIVAL,
  ARRIVAL_FORMAT,
  BATCH,
  BETWEEN,
  BUDGET,
  CHECKPOINT,
  CHECKPOINT_EVERY,
  CURSOR,
  DECIMAL,
  DELAY,
  DELETES,
  EARLY,
  ENCODING,
  ENGINE,
  ESCAPE,
  FOLLOW,
  FORMAT,
  FROM,
  HEADER,
  ID,
  IDLE,
  INTO,
  ISOLATION,
  JOB,
  KAFKA_CONFIG,
  KEY,
  LATENESS,
  LISTEN,
  MARK,
  MAX_DELAY,
  MAX_DELETES,
  MAX_DRIFT,
  MAX_FUTURE,
  MIN_DELAY,
  MULTILINE,
  OUT,
  OUT_BY,
  OUT_FORMAT,
  OVERLAP,
  PARALLELISM,
  PARTITION,
  PARTITIONS,
  PATTERN,
  PER_KEY,
  QUOTE,
  RAW_TEXT,
  RECORDS,
  RUNNER,
  SCHEMA,
  SCHEMA_MESSAGE,
  SCHEMA_REGISTRY,
  SENDER,
  SEPARATOR,
  SHORT_ROWS,
  SIDE_OUTPUT,
  SQL,
  START,
  STRICT,
  SUMMARY,
  TABLE,
  TIME,
  TIME_FORMAT,
  TO,
  UNTIL_END,
  VERBOSE,
  WATERMARK,
  WATERMARKS,
  WINDOW,
  YEAR,
  ZONE;

  private final String key = name().toLowerCase(Locale.ROOT).replace('_', '-');

  /** As a job file has it, such as {@code max-delay}. */
  public String key() {
    return key;
  }

  /** Such as {@code --max-delay}. A message uses this only within a whole command to run. */
  public String flag() {
    return "--" + key;
  }

  /** The placeholder. */
  @Override
  public String toString() {
    return Placeholders.of(key);
  }
}
