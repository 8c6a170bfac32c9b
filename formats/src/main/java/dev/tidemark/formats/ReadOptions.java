package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.number.DecimalMark;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.connect.Projection;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.setting.Setting;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How to read text as events. Whatever is null is detected.
 *
 * @param arrivalFormat defaults to {@code timeFormat}
 * @param zone for times without an offset
 * @param year that of the first row, for times without one
 */
public record ReadOptions(
    Columns columns,
    LayoutOptions layout,
    @Nullable TimeFormat timeFormat,
    @Nullable TimeFormat arrivalFormat,
    ZoneId zone,
    @Nullable DecimalMark decimalMark,
    @Nullable String encoding,
    @Nullable Year year)
    implements Serializable {
  /** For times that have their year. */
  public ReadOptions(
      Columns columns,
      LayoutOptions layout,
      @Nullable TimeFormat timeFormat,
      @Nullable TimeFormat arrivalFormat,
      ZoneId zone,
      @Nullable DecimalMark decimalMark,
      @Nullable String encoding) {
    this(columns, layout, timeFormat, arrivalFormat, zone, decimalMark, encoding, null);
  }

  @Nullable Charset charset() {
    return encoding == null ? null : Charset.forName(encoding);
  }

  /** Those columns, with everything else detected. */
  public static ReadOptions of(Columns columns) {
    return new ReadOptions(columns, LayoutOptions.DETECT, null, null, ZoneOffset.UTC, null, null);
  }

  /** Those that a connector was given, under {@link Setting#FORMAT}. */
  public static ReadOptions in(Options options) {
    return requireNonNull(options.get(Setting.FORMAT, ReadOptions.class));
  }

  /** With those columns in place of its own, apart from the time, arrival and partition. */
  public ReadOptions select(Projection wanted) {
    return new ReadOptions(
        new Columns(
            columns.time(),
            columns.arrival(),
            columns.partition(),
            wanted.marker(),
            wanted.texts(),
            wanted.values(),
            wanted.askedBy(),
            wanted.declared()),
        layout,
        timeFormat,
        arrivalFormat,
        zone,
        decimalMark,
        encoding,
        year);
  }

  /**
   * The zone of an event time without an offset. A {@code TIMESTAMP} is held as if it were in UTC.
   */
  ZoneId zoneOfTime() {
    DeclaredRows.Field time = DeclaredFields.scannedTime(columns);
    return time != null && time.type().kind() == Type.TIMESTAMP ? ZoneOffset.UTC : zone;
  }

  /** For files whose events are the items of the arrays at that path. */
  public ReadOptions withRecords(String path) {
    return withLayout(layout.withRecords(path));
  }

  ReadOptions withLayout(LayoutOptions other) {
    return new ReadOptions(
        columns, other, timeFormat, arrivalFormat, zone, decimalMark, encoding, year);
  }

  /** The same for records that hold no event time, and of which no column is wanted yet. */
  ReadOptions withoutTime() {
    return new ReadOptions(
        new Columns("", null, null, null, List.of(), List.of()),
        layout,
        null,
        null,
        zone,
        decimalMark,
        encoding,
        year);
  }

  /** See {@link Columns#withTimesInParts}. */
  ReadOptions withTimesInParts(Predicate<String> isColumn) {
    return columns.mayHaveTimeInParts()
        ? new ReadOptions(
            columns.withTimesInParts(isColumn),
            layout,
            timeFormat,
            arrivalFormat,
            zone,
            decimalMark,
            encoding,
            year)
        : this;
  }

  /** With those formats in place of its own, where they are not null. */
  ReadOptions withFormats(@Nullable TimeFormat time, @Nullable TimeFormat arrival) {
    return new ReadOptions(
        columns,
        layout,
        time != null ? time : timeFormat,
        arrival != null ? arrival : arrivalFormat,
        zone,
        decimalMark,
        encoding,
        year);
  }
}
