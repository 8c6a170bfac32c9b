package dev.tidemark.formats;

import dev.tidemark.formats.records.BlockScanner;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the fields of a record into a row of a batch. */
final class RowDecoder {
  /** What a partition's column must hold. */
  static final String PARTITION_NAME =
      "a partition's name of at most " + PartitionTable.MAX_NAME_LENGTH + " bytes";

  private static final Set<String> NOT_A_MARKER = Set.of("0", "false", "no", "n", "f");

  private final Columns columns;
  private final IntFunction<String> labels;
  private final TimeFields times;
  private final TimeFields arrivals;
  private final ColumnsDecoder values;
  private final TextFields texts;
  private final Schema schema;
  private final boolean hasTimeField;
  private final int arrivalField;
  private final int partitionField;
  private final int markerField;

  RowDecoder(
      Columns columns,
      IntFunction<String> labels,
      TimeFields times,
      TimeFields arrivals,
      ColumnsDecoder values,
      TextFields texts) {
    this.columns = columns;
    this.labels = labels;
    this.times = times;
    this.arrivals = arrivals;
    this.values = values;
    this.texts = texts;
    schema = columns.schema();
    hasTimeField = columns.hasTimeField();
    arrivalField = columns.arrivalField();
    partitionField = columns.partitionField();
    markerField = columns.markerField();
  }

  Schema schema() {
    return schema;
  }

  /** Fills and ends the started row and returns null, or returns why it cannot. */
  @Nullable String decode(ScannedRecord record, EventBatch batch, int row) {
    if (record.problem() != null) {
      return record.problem();
    }
    byte[] bytes = record.bytes();
    if (hasTimeField) {
      long time = times.read(record);
      if (time == TimeParser.UNREADABLE) {
        return problem(record, times, Setting.TIME_FORMAT);
      }
      batch.setTime(row, time);
    }
    if (arrivalField != Columns.NO_FIELD && !decodeArrival(record, batch, row)) {
      return problem(record, arrivals, Setting.ARRIVAL_FORMAT);
    }
    String problem = values.decode(record, batch, row);
    if (problem != null) {
      return problem;
    }
    if (partitionField != Columns.NO_FIELD) {
      if (record.end(partitionField) - record.start(partitionField)
          > PartitionTable.MAX_NAME_LENGTH) {
        return problem(record, partitionField, text -> PARTITION_NAME);
      }
      batch.setPartition(
          row,
          texts.partitionSlot(bytes, record.start(partitionField), record.end(partitionField)));
    }
    boolean marker = markerField != Columns.NO_FIELD && isMarker(record);
    batch.endRow(marker ? EventBatch.Kind.MARKER : EventBatch.Kind.EVENT);
    return null;
  }

  /** Whether {@link #newBlock} can be used. Markers and times in parts are read only row by row. */
  boolean decodesBlocks() {
    return markerField == Columns.NO_FIELD
        && !times.isInParts()
        && !arrivals.isInParts()
        && values.decodesBlocks();
  }

  /** A block that shares what this decoder learns from rows. */
  DecodedBlock newBlock(BlockScanner scanner) {
    return new DecodedBlock(columns, scanner, times.parser, arrivals.parser, values, texts);
  }

  private boolean decodeArrival(ScannedRecord record, EventBatch batch, int row) {
    if (record.start(arrivalField) == record.end(arrivalField)) {
      return true;
    }
    long arrival = arrivals.read(record);
    if (arrival == TimeParser.UNREADABLE) {
      return arrivals.isMissing(record);
    }
    batch.setArrival(row, arrival);
    return true;
  }

  private boolean isMarker(ScannedRecord record) {
    return record.start(markerField) < record.end(markerField)
        && isMarker(record.text(markerField));
  }

  static boolean isMarker(String value) {
    String text = value.strip();
    return !Texts.isMissing(text) && !NOT_A_MARKER.contains(text.toLowerCase(Locale.ROOT));
  }

  /** Unless the parser has a remedy of its own, or only this value is in another unit. */
  static String withRemedy(String expectation, Setting setting) {
    return expectation.contains(";") || expectation.contains("like the rest")
        ? expectation
        : expectation + "; for another form, give " + setting;
  }

  private String problem(ScannedRecord record, TimeFields time, Setting format) {
    return problem(
        time.text(record),
        time.label(labels),
        text -> withRemedy(time.parser.expectation(text), format));
  }

  private String problem(ScannedRecord record, int field, UnaryOperator<String> expectation) {
    return problem(record.text(field), labels.apply(field), expectation);
  }

  static String problem(String text, String label, UnaryOperator<String> expectation) {
    String column = "column " + Texts.quote(label);
    if (text.equals("\\N")) {
      return column
          + " has \\N; if that stands for no value, as in a database's export, give "
          + Setting.ESCAPE
          + " '\\'";
    }
    return text.isBlank()
        ? column + " has no value"
        : Texts.quote(text) + " in " + column + " is not " + expectation.apply(text);
  }

  /**
   * What the rows so far have settled. Each parser's part has a length, as its kind may be detected
   * anew.
   */
  void save(DataOutput out) throws IOException {
    Stored.writeBytes(Stored.toBytes(times.parser::save), out);
    Stored.writeBytes(Stored.toBytes(arrivals.parser::save), out);
    values.save(out);
  }

  void restore(DataInput in) throws IOException {
    for (TimeParser parser : List.of(times.parser, arrivals.parser)) {
      byte[] saved = Stored.readBytes(in);
      if (saved.length > 0) {
        Stored.fromBytes(saved, parser::restore);
      }
    }
    values.restore(in);
  }
}
