package dev.tidemark.formats;

import dev.tidemark.core.strategy.Stateful;
import dev.tidemark.formats.binary.RowProblems;
import dev.tidemark.formats.binary.StoredColumn;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Vector;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes events of a typed file's rows, by the rules that {@link RowDecoder} has for text. */
final class TypedDecoder implements Stateful {
  private final @Nullable TypedTimes times;
  private final @Nullable TimeExpression computedTime;
  private final @Nullable TypedTimes arrivals;
  private final TypedColumns values;
  private final @Nullable TypedPartitions partition;
  private final @Nullable StoredColumn marker;
  private final List<Stateful> stateful = new ArrayList<>();
  private final RowProblems problems = new RowProblems();

  /**
   * @param related another input's time format, as evidence for dates that could be read two ways
   */
  TypedDecoder(
      TypedFileFields fields,
      ReadOptions options,
      @Nullable TimeFormat related,
      PartitionTable partitions,
      Notices notices) {
    Columns columns = options.columns();
    ColumnSurvey survey = new ColumnSurvey(fields, options, notices);
    TextFields texts = new TextFields(partitions, notices);
    times = columns.hasTimeField() ? eventTimes(fields, survey, options, related, notices) : null;
    computedTime = computedTime(columns.declared());
    arrivals = columns.arrival() == null ? null : arrivalTimes(fields, survey, options, notices);
    values = new TypedColumns(fields, options, survey, texts, notices);
    partition =
        columns.partition() == null
            ? null
            : new TypedPartitions(fields.use(columns.partitionField()), texts);
    marker = columns.marker() == null ? null : fields.use(columns.markerField());
    Stream.of(times, arrivals, values).filter(Objects::nonNull).forEach(stateful::add);
  }

  private static TypedTimes eventTimes(
      TypedFileFields fields,
      ColumnSurvey survey,
      ReadOptions options,
      @Nullable TimeFormat related,
      Notices notices) {
    List<Integer> parts = options.columns().timeFields();
    List<StoredColumn> columns = parts.stream().map(fields::use).toList();
    TimeFormat format = options.timeFormat();
    if (TypedTimes.needsNoFormat(columns)) {
      if (format != null) {
        notices.note(
            "column %s holds times, so %s is not used for it"
                .formatted(Texts.quote(columns.get(0).label()), Setting.TIME_FORMAT));
      }
      format = TimeFormat.parse("iso");
    } else if (format == null) {
      format = survey.timeFormat(parts, Setting.TIME_FORMAT, related, false).orElseThrow();
    }
    return new TypedTimes(
        columns, format, Setting.TIME_FORMAT, options.zoneOfTime(), options.year(), notices);
  }

  private static TypedTimes arrivalTimes(
      TypedFileFields fields, ColumnSurvey survey, ReadOptions options, Notices notices) {
    List<Integer> parts = options.columns().arrivalFields();
    List<StoredColumn> columns = parts.stream().map(fields::use).toList();
    TimeFormat iso = TimeFormat.parse("iso");
    TimeFormat given =
        options.arrivalFormat() != null ? options.arrivalFormat() : options.timeFormat();
    TimeFormat format = TypedTimes.needsNoFormat(columns) ? iso : given;
    if (format == null) {
      format = survey.timeFormat(parts, Setting.ARRIVAL_FORMAT, iso, false).orElse(iso);
    }
    return new TypedTimes(
        columns, format, Setting.ARRIVAL_FORMAT, options.zone(), options.year(), notices);
  }

  private static @Nullable TimeExpression computedTime(@Nullable DeclaredRows rows) {
    if (rows != null
        && rows.time() instanceof DeclaredRows.TimeField time
        && time.field().isMetadata()) {
      throw new UsageException("a file's metadata holds no time; take the time from a column");
    }
    return rows != null && rows.time() instanceof DeclaredRows.ComputedTime computed
        ? new TimeExpression(computed.expression(), rows.schema())
        : null;
  }

  /** Empty unless the event time is a field of the file. */
  Optional<TypedTimes> times() {
    return Optional.ofNullable(times);
  }

  /** Adds one row for each of the stored ones to an empty batch. */
  void decode(Batch stored, EventBatch batch) {
    int count = stored.size();
    problems.clear();
    batch.startRows(count);
    if (times != null) {
      times.read(stored, batch.times(), problems);
    } else {
      Arrays.fill(batch.times(), 0, count, TimeBase.NO_EVENT_TIME);
    }
    if (arrivals != null) {
      arrivals.read(stored, batch.arrivals(), problems);
    }
    values.fill(stored, batch, problems);
    if (computedTime != null && !(problems.isEmpty() && computedTime.setFirst(count, batch))) {
      for (int row = 0; row < count; row++) {
        problems.add(row, problems.of(row) == null ? computedTime.set(batch, row) : null);
      }
    }
    if (partition != null) {
      partition.find(stored, batch.partitions(), problems);
    }
    if (problems.isEmpty() && marker == null) {
      batch.endEvents(count);
    } else {
      endSingly(stored, batch);
    }
  }

  private void endSingly(Batch stored, EventBatch batch) {
    Vector marks = marker == null ? null : marker.valuesIn(stored);
    for (int row = 0; row < stored.size(); row++) {
      String problem = problems.of(row);
      if (problem != null) {
        batch.endMalformedRow(problem);
      } else if (marker != null
          && marks != null
          && RowDecoder.isMarker(marker.text(marks, row).toString())) {
        batch.endRow(EventBatch.Kind.MARKER);
      } else {
        batch.endRow(EventBatch.Kind.EVENT);
      }
    }
  }

  @Override
  public void save(DataOutput out) throws IOException {
    for (Stateful part : stateful) {
      part.save(out);
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    for (Stateful part : stateful) {
      part.restore(in);
    }
  }
}
