package dev.tidemark.parquet.read;

import dev.tidemark.formats.Columns;
import dev.tidemark.formats.InputFiles;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.binary.TypedFile;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Decimals;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.data.Values;
import dev.tidemark.job.internal.plan.TimeBase;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes files with DuckDB, and reads them as a job would. */
final class TestFiles {
  private TestFiles() {}

  static Path write(Path file, String query, String options) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (%s)".formatted(query, file, options));
    }
    return file;
  }

  static Path parquet(Path folder, String query) throws SQLException {
    return write(folder.resolve("rows.parquet"), query, "FORMAT parquet");
  }

  static List<DataType.Field> columnsOf(Path file) throws IOException {
    try (TypedFile opened = new ParquetFormat().open(file)) {
      return opened.columns();
    }
  }

  static ReadOptions untyped(String time, List<String> keys, List<String> values) {
    return ReadOptions.of(new Columns(time, null, null, null, keys, values));
  }

  /** Those columns, without an event time. */
  static ReadOptions declared(List<DataType.Field> columns) {
    return declared(
        columns.stream()
            .map(
                column ->
                    new DeclaredRows.Field(List.of(column.name()), column.type(), true, false))
            .toArray(DeclaredRows.Field[]::new));
  }

  static ReadOptions declared(DeclaredRows.Field... fields) {
    List<String> names = Stream.of(fields).map(field -> field.path().get(0)).toList();
    DeclaredRows rows = new DeclaredRows(names, List.of(fields), new DeclaredRows.NoTime());
    return ReadOptions.of(new Columns("", null, null, null, List.of(), List.of(), Map.of(), rows));
  }

  static InputFiles open(ReadOptions options, Path... files) {
    return InputFiles.replay(
        Stream.of(files).map(Path::toString).toList(),
        InputStream.nullInputStream(),
        options,
        new PartitionTable(),
        Notices.NONE);
  }

  static List<String> read(Path file, ReadOptions options) {
    try (InputFiles input = open(options, file)) {
      return rest(input);
    }
  }

  /** Each row as its time, if it has one, and its values; or as its place, problem and record. */
  static List<String> rest(Source input) {
    List<String> rows = new ArrayList<>();
    EventBatch batch = new EventBatch(input.schema());
    for (boolean more = true; more; batch.clear()) {
      more = input.read(batch);
      for (int row = 0; row < batch.size(); row++) {
        rows.add(describe(batch, row));
      }
    }
    return rows;
  }

  static String describe(EventBatch batch, int row) {
    if (batch.kind(row) == EventBatch.Kind.MALFORMED) {
      return batch.records().place(row)
          + ": "
          + batch.problem(row)
          + " "
          + batch.records().record(row);
    }
    List<String> cells = new ArrayList<>();
    if (TimeBase.isReal(batch.time(row))) {
      cells.add(Instant.ofEpochMilli(batch.time(row)).toString());
    }
    for (int column = 0; column < batch.schema().size(); column++) {
      Type kind = batch.schema().column(column).type();
      Object value = Values.get(kind, batch.vector(column), row);
      if (value instanceof BigDecimal number) {
        cells.add((kind == Type.NUMBER ? Decimals.normalize(number) : number).toPlainString());
      } else if (value instanceof ByteBuffer) {
        cells.add(HexFormat.of().formatHex(Values.bytesOf(value)));
      } else {
        cells.add(value == null && kind == Type.TEXT ? "" : String.valueOf(value));
      }
    }
    return String.join("|", cells);
  }
}
