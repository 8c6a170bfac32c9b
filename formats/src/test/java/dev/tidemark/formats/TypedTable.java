package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.formats.records.FlinkDialect;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Projection;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Values;
import dev.tidemark.job.internal.plan.TimeBase;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A declared table, and what reading it gives: each row's values, or why it is malformed. */
final class TypedTable {
  private final List<String> names = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();
  private final List<DeclaredRows.Field> fields = new ArrayList<>();
  private DeclaredRows.RowTime time = new DeclaredRows.NoTime();
  private LayoutOptions layout;
  private ZoneId zone = ZoneOffset.UTC;
  final Read heard = new Read(null);

  TypedTable(Format format) {
    this(format, null, FlinkDialect.DEFAULT);
  }

  TypedTable(Format format, Character separator, FlinkDialect dialect) {
    layout = new LayoutOptions(format, null, separator, false, false, dialect);
  }

  static DeclaredRows.Field field(String path, DataType type) {
    return new DeclaredRows.Field(List.of(path.split("\\.", -1)), type, true, false);
  }

  static DataType row(String name, DataType type, String otherName, DataType otherType) {
    return DataType.row(
        List.of(new DataType.Field(name, type), new DataType.Field(otherName, otherType)));
  }

  TypedTable column(String name, DataType type) {
    return unused(name, type).use(field(name, type));
  }

  TypedTable unused(String name, DataType type) {
    names.add(name);
    types.add(type);
    return this;
  }

  TypedTable use(DeclaredRows.Field field) {
    fields.add(field);
    return this;
  }

  TypedTable timedBy(DeclaredRows.RowTime rowTime) {
    time = rowTime;
    return this;
  }

  TypedTable in(String zoneName) {
    zone = ZoneId.of(zoneName);
    return this;
  }

  TypedTable matching(String regex) {
    layout =
        new LayoutOptions(null, LinePattern.parse(regex), null, false, false, FlinkDialect.DEFAULT);
    return this;
  }

  DeclaredRows rows() {
    return new DeclaredRows(names, fields, time, types);
  }

  ReadOptions options() {
    return new ReadOptions(
            new Columns("", null, null, null, List.of(), List.of()),
            layout,
            null,
            null,
            zone,
            null,
            null)
        .select(Projection.of(rows(), null, Map.of()));
  }

  List<Object> read(String text) {
    return drain(
        InputFiles.replay(
            List.of("-"),
            new ByteArrayInputStream(text.getBytes(UTF_8)),
            options(),
            heard.partitions,
            heard));
  }

  static List<Object> drain(Source source) {
    List<Object> rows = new ArrayList<>();
    EventBatch batch = new EventBatch(source.schema());
    try (source) {
      for (boolean more = true; more; batch.clear()) {
        more = source.read(batch);
        for (int row = 0; row < batch.size(); row++) {
          if (batch.kind(row) != EventBatch.Kind.PARTITION_END) {
            rows.add(valuesOf(batch, row));
          }
        }
      }
    }
    return rows;
  }

  /** The problem of a malformed row; or else its values, after its time if it has one. */
  static Object valuesOf(EventBatch batch, int row) {
    if (!batch.isEvent(row)) {
      return batch.problem(row);
    }
    List<Object> values = new ArrayList<>();
    if (batch.time(row) != TimeBase.NO_EVENT_TIME) {
      values.add(Instant.ofEpochMilli(batch.time(row)));
    }
    for (int column = 0; column < batch.schema().size(); column++) {
      values.add(Values.get(batch.schema().column(column).type(), batch.vector(column), row));
    }
    return values;
  }
}
