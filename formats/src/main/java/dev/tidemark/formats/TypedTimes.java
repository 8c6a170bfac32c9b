package dev.tidemark.formats;

import dev.tidemark.core.strategy.Stateful;
import dev.tidemark.formats.binary.RowProblems;
import dev.tidemark.formats.binary.StoredColumn;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.formats.time.TimeParts;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DoubleVector;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.TextVector;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.data.Vector;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one or more columns of a typed file as event or arrival times. */
final class TypedTimes implements Stateful {
  private static final long DAY_MILLIS = 86_400_000;
  private static final long YEAR_0 = -62_167_219_200_000L;
  private static final long YEAR_10000 = 253_402_300_800_000L;

  private final StoredColumn column;
  private final List<StoredColumn> parts;
  private final TimeFormat format;
  private final TimeParser parser;
  private final boolean isLocal;
  private final Setting formatSetting;

  /**
   * @param format that of texts and numbers; {@code iso} for a column that {@link #needsNoFormat}
   * @param formatSetting {@link Setting#ARRIVAL_FORMAT} for arrival times, which may be missing
   */
  TypedTimes(
      List<StoredColumn> parts,
      TimeFormat format,
      Setting formatSetting,
      ZoneId zone,
      @Nullable Year year,
      Notices notices) {
    this.parts = parts;
    column = parts.get(0);
    this.format = format;
    this.formatSetting = formatSetting;
    parser = format.newParser(zone, year, notices::warning);
    isLocal = column.kind() != Type.INSTANT && !zone.normalized().equals(ZoneOffset.UTC);
  }

  static boolean needsNoFormat(List<StoredColumn> parts) {
    return parts.size() == 1 && needsNoFormat(parts.get(0).kind());
  }

  static boolean needsNoFormat(Type kind) {
    return kind.isTimestamp() || kind == Type.DATE;
  }

  /** A value as a time's parser takes it: a floating-point number has no exponent there. */
  static String textOf(StoredColumn column, Vector values, int row) {
    String text = column.text(values, row).toString();
    return values instanceof DoubleVector doubles
            && !values.isNull(row)
            && Double.isFinite(doubles.get(row))
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }

  TimeFormat format() {
    return format;
  }

  TimeColumn timeColumn() {
    return new TimeColumn(
        parts.size() == 1 ? column.path().steps() : List.of(label()), format.toString());
  }

  private String label() {
    return parts.stream().map(StoredColumn::label).collect(Collectors.joining(","));
  }

  void read(Batch stored, long[] times, RowProblems problems) {
    if (parts.size() > 1) {
      readParts(stored, times, problems);
      return;
    }
    Vector values = column.valuesIn(stored);
    int count = stored.size();
    if (needsNoFormat(column.kind())) {
      readTimestamps((LongVector) values, count, times);
    } else if (column.kind().isInteger()) {
      readIntegers((LongVector) values, count, times);
    } else {
      readTexts(values, count, times);
    }
    for (int row = nextUnreadable(times, 0, count);
        row < count;
        row = nextUnreadable(times, row + 1, count)) {
      problems.add(row, problem(textOf(column, values, row)));
    }
  }

  private void readParts(Batch stored, long[] times, RowProblems problems) {
    List<Vector> values = parts.stream().map(part -> part.valuesIn(stored)).toList();
    boolean hasPattern = format.isPattern();
    for (int row = 0; row < stored.size(); row++) {
      List<String> texts = new ArrayList<>();
      for (int part = 0; part < parts.size(); part++) {
        texts.add(textOf(parts.get(part), values.get(part), row));
      }
      String text = TimeParts.join(texts, hasPattern);
      times[row] = parser.parse(text);
      if (times[row] == TimeParser.UNREADABLE) {
        problems.add(row, problem(text));
      }
    }
  }

  private static int nextUnreadable(long[] times, int from, int to) {
    int row = from;
    while (row < to && times[row] != TimeParser.UNREADABLE) {
      row++;
    }
    return row;
  }

  private void readTimestamps(LongVector values, int count, long[] times) {
    long unit = column.kind() == Type.DATE ? DAY_MILLIS : 1;
    for (int row = 0; row < count; row++) {
      long time = values.get(row) * unit;
      if (values.isNull(row) || time < YEAR_0 || time >= YEAR_10000) {
        times[row] = TimeParser.UNREADABLE;
      } else {
        times[row] = isLocal ? parser.toInstant(time) : time;
      }
    }
  }

  private void readIntegers(LongVector values, int count, long[] times) {
    for (int row = 0; row < count; row++) {
      times[row] = values.isNull(row) ? TimeParser.UNREADABLE : parser.parse(values.get(row));
    }
  }

  private void readTexts(Vector values, int count, long[] times) {
    for (int row = 0; row < count; row++) {
      times[row] =
          values instanceof TextVector texts
              ? parser.parse(texts.array(), texts.start(row), texts.start(row) + texts.length(row))
              : parser.parse(textOf(column, values, row));
    }
  }

  /** Null for a missing arrival time, for which a batch has the same value as a parser. */
  private @Nullable String problem(String value) {
    if (formatSetting == Setting.ARRIVAL_FORMAT && Texts.isMissing(value.strip())) {
      return null;
    }
    return RowDecoder.problem(
        value,
        label(),
        text ->
            needsNoFormat(parts)
                ? "a time in the years 0 to 9999"
                : RowDecoder.withRemedy(parser.expectation(text), formatSetting));
  }

  @Override
  public void save(DataOutput out) throws IOException {
    Stored.writeBytes(Stored.toBytes(parser::save), out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    byte[] saved = Stored.readBytes(in);
    if (saved.length > 0) {
      Stored.fromBytes(saved, parser::restore);
    }
  }
}
