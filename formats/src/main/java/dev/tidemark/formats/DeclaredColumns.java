package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.number.DecimalMarks;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.ScannedBlock;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.typed.ColumnHistory;
import dev.tidemark.formats.typed.ColumnReader;
import dev.tidemark.formats.typed.Metadata;
import dev.tidemark.formats.typed.MetadataReader;
import dev.tidemark.formats.typed.Spelling;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.Vector;
import dev.tidemark.job.internal.plan.TimeBase;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the fields of {@link DeclaredRows}, and an event time that is not in the record's text.
 */
final class DeclaredColumns implements ColumnsDecoder {
  private final DeclaredRows rows;
  private final DeclaredFields fields;
  private final Spelling spelling;
  private final Metadata metadata;
  private final List<ColumnHistory> histories = new ArrayList<>();
  private final DecimalMarks marks = new DecimalMarks();
  private final Readers singly;
  private final @Nullable MetadataReader metadataTime;
  private final LongVector time = new LongVector();

  /**
   * @param numbers gives the reader that detects a scanned field's decimal mark; null for a point
   */
  DeclaredColumns(
      Columns columns,
      Spelling spelling,
      @Nullable IntFunction<NumberReader> numbers,
      TextFields texts,
      Metadata metadata) {
    this.rows = requireNonNull(columns.declared());
    this.fields = new DeclaredFields(columns);
    this.spelling = spelling;
    this.metadata = metadata;
    for (int column = 0; column < rows.fields().size(); column++) {
      int field = fields.sourceOf(column);
      boolean isNumber = field >= 0 && rows.fields().get(column).type().kind().isNumeric();
      NumberReader detected = isNumber && numbers != null ? numbers.apply(field) : null;
      histories.add(new ColumnHistory(detected, texts::decode));
      if (detected != null) {
        marks.add(rows.fields().get(column).name(), detected);
      }
    }
    singly = new Readers(histories);
    metadataTime =
        rows.time() instanceof DeclaredRows.TimeField given && given.field().isMetadata()
            ? new MetadataReader(rows, given.field(), metadata, spelling.zone())
            : null;
    time.ensureCapacity(1);
  }

  @Override
  public @Nullable String decode(ScannedRecord record, EventBatch batch, int row) {
    for (int column = 0; column < histories.size(); column++) {
      String problem = decode(record, column, batch, row);
      if (problem != null) {
        return problem;
      }
    }
    if (singly.computedTime != null) {
      return singly.computedTime.set(batch, row);
    }
    if (metadataTime != null) {
      String problem = metadataTime.read(time, 0);
      batch.setTime(row, time.get(0));
      return problem == null && time.isNull(0)
          ? "it has no timestamp; take the time from a field"
          : problem;
    }
    if (rows.time() instanceof DeclaredRows.NoTime) {
      batch.setTime(row, TimeBase.NO_EVENT_TIME);
    }
    return null;
  }

  private @Nullable String decode(ScannedRecord record, int column, EventBatch batch, int row) {
    int field = fields.sourceOf(column);
    if (field == DeclaredFields.TIME) {
      batch.longs(column).set(row, batch.time(row));
      return null;
    }
    if (field == DeclaredFields.METADATA) {
      return singly.ofMetadata[column].read(batch.vector(column), row);
    }
    if (spelling.needsAllFields() && record.isAbsent(field)) {
      return "it has no "
          + Texts.quote(rows.fields().get(column).name())
          + ", which 'json.fail-on-missing-field' asks for";
    }
    return singly.ofText[column].read(record, field, batch.vector(column), row);
  }

  /** A user's function may count on one thread, and on seeing only real rows. */
  @Override
  public boolean decodesBlocks() {
    return metadataTime == null
        && !(rows.time() instanceof DeclaredRows.ComputedTime computed
            && computed.expression().callsUserCode());
  }

  @Override
  public Block newBlock(ScannedBlock records) {
    return new DeclaredBlock(records);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    marks.save(out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    marks.restore(in);
  }

  /** What one thread reads with. Each array is set for the columns that come from there. */
  private final class Readers {
    final ColumnReader[] ofText = new ColumnReader[rows.fields().size()];
    final MetadataReader[] ofMetadata = new MetadataReader[ofText.length];
    final @Nullable TimeExpression computedTime;

    Readers(List<ColumnHistory> known) {
      for (int column = 0; column < ofText.length; column++) {
        DeclaredRows.Field field = rows.fields().get(column);
        if (field.isMetadata()) {
          ofMetadata[column] = new MetadataReader(rows, field, metadata, spelling.zone());
        } else if (fields.sourceOf(column) >= 0) {
          ofText[column] = new ColumnReader(rows, field, spelling, known.get(column));
        }
      }
      computedTime =
          rows.time() instanceof DeclaredRows.ComputedTime computed
              ? new TimeExpression(computed.expression(), rows.schema())
              : null;
    }
  }

  private final class DeclaredBlock implements Block {
    private final ScannedBlock records;
    private final Readers readers =
        new Readers(histories.stream().map(ColumnHistory::ahead).toList());
    private final Batch values = new Batch(rows.schema());

    DeclaredBlock(ScannedBlock records) {
      this.records = records;
    }

    @Override
    public void decode() {
      values.resetToRows(records.size());
      for (int column = 0; column < histories.size(); column++) {
        int field = fields.sourceOf(column);
        if (field == DeclaredFields.METADATA) {
          fill(readers.ofMetadata[column], values.vector(column));
        } else if (field != DeclaredFields.TIME) {
          readers.ofText[column].read(records, field, values.vector(column));
          if (spelling.needsAllFields()) {
            records.rejectWhereAbsent(field);
          }
        }
      }
      if (readers.computedTime != null) {
        readers.computedTime.setAll(values, records);
      }
    }

    private void fill(MetadataReader reader, Vector target) {
      boolean fits = records.size() > 0 && reader.read(target, 0) == null;
      for (int row = 0; row < records.size(); row++) {
        if (!fits) {
          records.reject(row);
        } else if (row > 0) {
          target.copy(row, target, 0);
        }
      }
    }

    @Override
    public void copy(int from, int to, EventBatch batch, int row) {
      int count = to - from;
      for (int column = 0; column < histories.size(); column++) {
        if (fields.sourceOf(column) == DeclaredFields.TIME) {
          batch.longs(column).setRange(row, batch.times(), row, row + count);
        } else {
          batch.vector(column).copyRange(row, values.vector(column), from, to);
        }
      }
      if (readers.computedTime != null) {
        System.arraycopy(values.times(), from, batch.times(), row, count);
      } else if (rows.time() instanceof DeclaredRows.NoTime) {
        Arrays.fill(batch.times(), row, row + count, TimeBase.NO_EVENT_TIME);
      }
    }
  }
}
