package dev.tidemark.formats;

import dev.tidemark.core.strategy.Stateful;
import dev.tidemark.formats.binary.Conversion;
import dev.tidemark.formats.binary.RowProblems;
import dev.tidemark.formats.binary.StoredColumn;
import dev.tidemark.formats.number.DecimalMarks;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.typed.ColumnHistory;
import dev.tidemark.formats.typed.ColumnReader;
import dev.tidemark.formats.typed.MetadataReader;
import dev.tidemark.formats.typed.Spelling;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.TextVector;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.data.Vector;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Fills the columns of a job's batches from the fields of a typed file, a column at a time. */
final class TypedColumns implements Stateful {
  /** Fills one column of the started rows. */
  private interface Filler {
    void fill(Batch stored, EventBatch batch, Vector target, RowProblems problems);
  }

  private final TypedFileFields fields;
  private final ZoneId zone;
  private final List<Filler> fillers = new ArrayList<>();
  private final DecimalMarks marks = new DecimalMarks();

  TypedColumns(
      TypedFileFields fields,
      ReadOptions options,
      ColumnSurvey survey,
      TextFields texts,
      Notices notices) {
    this.fields = fields;
    this.zone = options.zone();
    Columns columns = options.columns();
    DeclaredRows declared = columns.declared();
    if (declared != null) {
      DeclaredFields sources = new DeclaredFields(columns);
      Spelling spelling = new Spelling(Format.JSON, options.layout().dialect(), zone);
      for (int column = 0; column < declared.fields().size(); column++) {
        DeclaredRows.Field field = declared.fields().get(column);
        fillers.add(declared(declared, field, sources.sourceOf(column), spelling, notices));
      }
      return;
    }
    for (int text = 0; text < columns.texts().size(); text++) {
      fillers.add(text(columns.textField(text), texts));
    }
    for (int value = 0; value < columns.values().size(); value++) {
      fillers.add(number(columns.values().get(value), columns.valueField(value), survey));
    }
  }

  /** The rows' event times are set already, unless they are computed from these columns. */
  void fill(Batch stored, EventBatch batch, RowProblems problems) {
    for (int column = 0; column < fillers.size(); column++) {
      fillers.get(column).fill(stored, batch, batch.vector(column), problems);
    }
  }

  private Filler converting(StoredColumn source, DataType type, StoredColumn.TextReader others) {
    Conversion usual =
        Conversion.between(source.path().type(), type, zone.normalized().equals(ZoneOffset.UTC));
    return (stored, batch, target, problems) ->
        source.convert(stored, usual, others, target, problems);
  }

  private Filler text(int field, TextFields texts) {
    return converting(
        fields.use(field),
        DataType.of(Type.TEXT),
        (text, isBare, target, row) -> {
          texts.setField(text.array(), 0, text.length(), (TextVector) target, row);
          return null;
        });
  }

  private Filler number(String name, int field, ColumnSurvey survey) {
    StoredColumn source = fields.use(field);
    boolean isText = source.kind() == Type.STRING || source.kind() == Type.BYTES;
    NumberReader reader =
        isText ? survey.numberReader(field) : survey.lazyNumberReader(field).withPoint();
    if (isText) {
      marks.add(name, reader);
    }
    return converting(
        source,
        DataType.of(Type.NUMBER),
        (text, isBare, target, row) ->
            reader.read(text.array(), 0, text.length(), (DecimalVector) target, row)
                ? null
                : RowDecoder.problem(text.toString(), source.label(), reader::expectation));
  }

  private Filler declared(
      DeclaredRows rows, DeclaredRows.Field field, int source, Spelling spelling, Notices notices) {
    if (source == DeclaredFields.TIME) {
      return (stored, batch, target, problems) ->
          ((LongVector) target).setRange(0, batch.times(), 0, stored.size());
    }
    if (source == DeclaredFields.METADATA) {
      return constant(new MetadataReader(rows, field, new FileMetadata(fields.name()), zone)::read);
    }
    ColumnReader reader = new ColumnReader(rows, field, spelling, ColumnHistory.NONE);
    BiFunction<Vector, Integer, @Nullable String> readNull =
        (target, row) -> reader.read(new byte[0], 0, 0, true, target, row);
    if (field.isNullable() && !fields.has(source)) {
      notices.warning(fields.absenceOf(field.name()));
      return constant(readNull);
    }
    Filler values =
        converting(
            fields.use(source),
            field.type(),
            (text, isBare, target, row) ->
                reader.read(text.array(), 0, text.length(), isBare, target, row));
    if (field.isNullable()) {
      return values;
    }
    return (stored, batch, target, problems) -> {
      values.fill(stored, batch, target, problems);
      for (int row = 0; row < stored.size(); row++) {
        problems.add(row, target.isNull(row) ? readNull.apply(target, row) : null);
      }
    };
  }

  /**
   * @param reader sets a row's value and returns null, or returns why it cannot
   */
  private static Filler constant(BiFunction<Vector, Integer, @Nullable String> reader) {
    return (stored, batch, target, problems) -> {
      String problem = reader.apply(target, 0);
      for (int row = 0; row < stored.size(); row++) {
        problems.add(row, problem);
        if (problem == null && row > 0) {
          target.copy(row, target, 0);
        }
      }
    };
  }

  @Override
  public void save(DataOutput out) throws IOException {
    marks.save(out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    marks.restore(in);
  }
}
