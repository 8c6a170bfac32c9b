package dev.tidemark.formats;

import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.time.TimeDetector;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParts;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Samples one input's columns before the real read, to detect how their times and numbers are
 * written.
 */
final class ColumnSurvey {
  private static final int BUFFER_BYTES = 1 << 14;
  private static final int ROWS_CHECKED_FOR_MARKS = 100;
  private static final int ROWS_OF_LATER_PARTS = 1000;
  private static final int LIVE_PATIENCE_ROWS = 20;

  /** The wanted fields of one input. */
  interface Fields {
    /** The input's. */
    String name();

    String label(int field);

    /**
     * Shows a field's values from the input's start, for as long as the taker returns true. Returns
     * whether it saw all that it wanted or the input's end, rather than a pause.
     *
     * @param onlyUntyped whether a number whose form the format fixes may be passed as missing
     */
    boolean show(int field, boolean onlyUntyped, Predicate<String> taker);

    /** See {@link Layout#separator}. */
    default char separator() {
      return 0;
    }

    /** See {@link Layout#sampleCells}. */
    default List<String> sampleCells() {
      return List.of();
    }
  }

  private final Fields fields;
  private final ReadOptions options;
  private final Notices notices;
  private final boolean isOnDemand;

  ColumnSurvey(Previewable input, Layout layout, ReadOptions options, Notices notices) {
    this(new FieldsOfText(input, layout), options, notices);
  }

  ColumnSurvey(Fields fields, ReadOptions options, Notices notices) {
    this(fields, options, notices, false);
  }

  private ColumnSurvey(Fields fields, ReadOptions options, Notices notices, boolean isOnDemand) {
    this.isOnDemand = isOnDemand;
    this.fields = fields;
    this.options = options;
    this.notices = notices;
  }

  /** The same, with only lazy number readers, for input whose decimal marks may be restored. */
  ColumnSurvey onDemand() {
    return new ColumnSurvey(fields, options, notices, true);
  }

  /**
   * Empty if live input has yet to deliver a time.
   *
   * @param parts the one or more fields that hold the time
   */
  Optional<TimeFormat> timeFormat(
      List<Integer> parts, Setting setting, @Nullable TimeFormat related, boolean live) {
    TimeDetector detector = new TimeDetector(options.zone());
    String label = TimeFields.label(parts, fields::label);
    boolean complete =
        showTimes(
            parts,
            setting,
            text -> {
              detector.offer(text);
              return !detector.hasSeenEnough();
            });
    if (live
        && !complete
        && !detector.hasReadableValue()
        && detector.unreadable() < LIVE_PATIENCE_ROWS) {
      return setting == Setting.TIME_FORMAT ? Optional.empty() : Optional.ofNullable(related);
    }
    if (!detector.hasReadableValue() && related != null) {
      if (setting != Setting.TIME_FORMAT && complete) {
        notices.warning(
            "column "
                + Texts.quote(label)
                + " holds no time that can be read; give its form with %s, or leave out %s"
                    .formatted(Setting.ARRIVAL_FORMAT, Setting.ARRIVAL));
      }
      return Optional.of(related);
    }
    try {
      TimeDetector.Decision decision = detector.decide(setting, options.year(), related);
      if (detector.hasReadableValue() && decision.assumptions() != null) {
        note(label, decision.assumptions());
      }
      return Optional.of(decision.format());
    } catch (IllegalArgumentException ambiguity) {
      throw refusal(label, ambiguity);
    }
  }

  /**
   * As {@link Fields#show}. Only the first part can need a long search, for a date that tells day
   * from month, so past the first rows the later parts are taken from those rows again.
   */
  private boolean showTimes(List<Integer> parts, Setting setting, Predicate<String> taker) {
    if (parts.size() == 1) {
      return fields.show(parts.get(0), false, taker);
    }
    List<List<String>> later = new ArrayList<>();
    for (int part : parts.subList(1, parts.size())) {
      List<String> values = new ArrayList<>();
      fields.show(part, false, text -> values.add(text) && values.size() < ROWS_OF_LATER_PARTS);
      if (TimeParts.lacksLeadingZeros(values)) {
        throw new UsageException(
            "column %s of %s has numbers that are no month, day, hour, minute or second; give %s with a pattern for the columns with a space between them, like 'yyyy M d Hmm'"
                .formatted(Texts.quote(fields.label(part)), fields.name(), setting));
      }
      later.add(values.isEmpty() ? List.of("") : values);
    }
    AtomicInteger rows = new AtomicInteger();
    return fields.show(
        parts.get(0),
        false,
        first -> {
          int row = rows.getAndIncrement();
          List<String> texts = new ArrayList<>(List.of(first));
          later.forEach(values -> texts.add(values.get(row % values.size())));
          return taker.test(TimeParts.join(texts, false));
        });
  }

  /** One that looks at the column only once a value needs the decimal mark. */
  NumberReader lazyNumberReader(int field) {
    return new NumberReader(new NumberColumn(field), options.decimalMark());
  }

  NumberReader numberReader(int field) {
    NumberReader reader = lazyNumberReader(field);
    if (isOnDemand) {
      return reader;
    }
    AtomicInteger rows = new AtomicInteger();
    numberTexts(
        field,
        text -> !reader.settleIfNeededFor(text) && rows.incrementAndGet() < ROWS_CHECKED_FOR_MARKS);
    return reader;
  }

  /**
   * A typed number says nothing about the marks in the column's texts, so it is passed as missing.
   */
  private void numberTexts(int field, Predicate<String> taker) {
    fields.show(field, true, taker);
  }

  private void note(String label, String form) {
    notices.note("reading " + Texts.quote(label) + " as " + form);
  }

  private UsageException refusal(String label, IllegalArgumentException ambiguity) {
    return new UsageException(
        "column " + Texts.quote(label) + " of " + fields.name() + ": " + Texts.messageOf(ambiguity),
        ambiguity);
  }

  private final class NumberColumn implements NumberReader.Column {
    private final int field;

    NumberColumn(int field) {
      this.field = field;
    }

    @Override
    public char separator() {
      return fields.separator();
    }

    @Override
    public void survey(Predicate<String> taker) {
      numberTexts(field, taker);
    }

    @Override
    public List<String> neighbouringCells() {
      return fields.sampleCells();
    }

    @Override
    public void note(String message) {
      ColumnSurvey.this.note(fields.label(field), message);
    }

    @Override
    public UsageException refusal(IllegalArgumentException ambiguity) {
      return ColumnSurvey.this.refusal(fields.label(field), ambiguity);
    }
  }

  record FieldsOfText(Previewable input, Layout layout) implements Fields {
    @Override
    public String name() {
      return input.name();
    }

    @Override
    public String label(int field) {
      return layout.label(field);
    }

    @Override
    public boolean show(int field, boolean onlyUntyped, Predicate<String> taker) {
      try (RecordReader reader = layout.reader(input.name(), input.preview(), BUFFER_BYTES)) {
        while (reader.next()) {
          ScannedRecord record = reader.record();
          if (record.problem() == null
              && !taker.test(onlyUntyped && record.isTyped(field) ? "" : record.text(field))) {
            return true;
          }
        }
        return reader.hasEnded();
      } catch (UsageException e) {
        throw e;
      } catch (TidemarkException brokenFurtherOn) {
        // The real read reports it, after the rows before it have been counted.
        return true;
      }
    }

    @Override
    public char separator() {
      return layout.separator();
    }

    @Override
    public List<String> sampleCells() {
      return layout.sampleCells();
    }
  }
}
