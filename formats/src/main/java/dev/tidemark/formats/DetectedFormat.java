package dev.tidemark.formats;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.FlinkDialect;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.Sample;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.formats.time.TimeDetector;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.formats.typed.Metadata;
import dev.tidemark.formats.typed.Spelling;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What was detected from the start of one input: its layout, and the formats of its times and
 * numbers.
 *
 * @param timeColumn null unless the event time is a field of the records
 */
record DetectedFormat(
    Layout layout,
    TimeFormat timeFormat,
    TimeFormat arrivalFormat,
    RowDecoder decoder,
    @Nullable TimeColumn timeColumn) {
  /**
   * What the rows of one input are read with, beside its text.
   *
   * @param wanted the fields to scan for
   * @param isLive whether the input may show more later
   */
  record Context(
      ReadOptions options,
      List<WantedField> wanted,
      Metadata metadata,
      boolean isLive,
      PartitionTable partitions,
      Notices notices) {
    static Context ofFile(
        String name,
        ReadOptions options,
        boolean isLive,
        PartitionTable partitions,
        Notices notices) {
      return new Context(
          options, options.columns().wanted(), new FileMetadata(name), isLive, partitions, notices);
    }

    /**
     * For text that starts with that sample, in which a time may prove to be in several columns.
     */
    Context resolve(Sample sample) {
      ReadOptions resolved = CommaNames.resolve(options, sample);
      List<WantedField> fields = resolved.columns().wanted();
      return fields.size() == wanted.size()
          ? this
          : new Context(resolved, fields, metadata, isLive, partitions, notices);
    }
  }

  /**
   * Empty if live input has shown too little.
   *
   * @param sample tells the layout
   * @param related another input's time format, as evidence for dates that could be read two ways
   */
  static Optional<DetectedFormat> of(
      Sample sample, Previewable input, @Nullable TimeFormat related, Context given) {
    Context context = given.resolve(sample);
    ReadOptions options = context.options();
    Layout layout =
        Layout.detect(
                sample,
                options.layout(),
                options.columns().declaredNames(),
                context.wanted(),
                text -> couldBeTime(text, options))
            .orElse(null);
    return layout == null ? Optional.empty() : of(layout, sample, input, related, context);
  }

  /** The same for a layout that is known. */
  static Optional<DetectedFormat> of(
      Layout layout,
      Sample sample,
      Previewable input,
      @Nullable TimeFormat related,
      Context context) {
    layout.checkFields(input, context.notices()::warning);
    ColumnSurvey survey = new ColumnSurvey(input, layout, context.options(), context.notices());
    return surveyed(layout, sample, survey, related, context);
  }

  /** The same by that survey, for a layout whose fields have been checked. */
  static Optional<DetectedFormat> surveyed(
      Layout layout,
      Sample sample,
      ColumnSurvey survey,
      @Nullable TimeFormat related,
      Context context) {
    ReadOptions options = context.options();
    Notices notices = context.notices();
    Columns columns = options.columns();
    TimeFormat time = options.timeFormat();
    boolean isIso = options.layout().dialect() != null && layout.format() != Format.DEBEZIUM;
    if (time == null && (!columns.hasTimeField() || isIso)) {
      time = TimeFormat.parse("iso");
    } else if (time == null) {
      time =
          survey
              .timeFormat(columns.timeFields(), Setting.TIME_FORMAT, related, context.isLive())
              .orElse(null);
      if (time == null) {
        return Optional.empty();
      }
    }
    TimeFormat arrival = requireNonNullElse(options.arrivalFormat(), time);
    if (columns.arrival() != null
        && options.arrivalFormat() == null
        && options.timeFormat() == null) {
      arrival =
          survey
              .timeFormat(columns.arrivalFields(), Setting.ARRIVAL_FORMAT, time, context.isLive())
              .orElse(time);
    }
    TextFields texts = new TextFields(context.partitions(), notices);
    ColumnsDecoder values = columnsDecoder(layout, survey, texts, context);
    for (String note : layout.notes()) {
      notices.note(sample.name() + ": " + note);
    }
    RowDecoder decoder =
        new RowDecoder(
            columns,
            layout::label,
            new TimeFields(columns.timeFields(), time, options.zoneOfTime(), options, notices),
            new TimeFields(columns.arrivalFields(), arrival, options.zone(), options, notices),
            values,
            texts);
    TimeColumn timeColumn =
        columns.hasTimeField()
            ? new TimeColumn(pathOfTime(layout, sample, columns), time.toString())
            : null;
    return Optional.of(new DetectedFormat(layout, time, arrival, decoder, timeColumn));
  }

  private static List<String> pathOfTime(Layout layout, Sample sample, Columns columns) {
    return columns.laterTimeParts().isEmpty()
        ? layout.path(Columns.TIME_FIELD, sample)
        : List.of(TimeFields.label(columns.timeFields(), layout::label));
  }

  private static ColumnsDecoder columnsDecoder(
      Layout layout, ColumnSurvey survey, TextFields texts, Context context) {
    ReadOptions options = context.options();
    Columns columns = options.columns();
    if (columns.declared() != null) {
      FlinkDialect dialect = options.layout().dialect();
      boolean hasPoint =
          layout.format() == Format.JSON
              || layout.format() == Format.DEBEZIUM
              || (dialect != null && options.decimalMark() == null);
      return new DeclaredColumns(
          columns,
          new Spelling(layout.format(), dialect, options.zone()),
          hasPoint ? null : survey::numberReader,
          texts,
          context.metadata());
    }
    NumberReader[] numbers = new NumberReader[columns.values().size()];
    for (int value = 0; value < numbers.length; value++) {
      numbers[value] = survey.numberReader(columns.valueField(value));
    }
    return new UntypedColumns(columns, layout::label, numbers, texts);
  }

  static boolean couldBeTime(String text, ReadOptions options) {
    TimeFormat given = options.timeFormat();
    return (given == null || !options.columns().laterTimeParts().isEmpty())
        ? TimeDetector.couldBeTime(text, options.zone())
        : given.newParser(options.zone(), options.year(), warning -> {}).parse(text)
            != TimeParser.UNREADABLE;
  }
}
