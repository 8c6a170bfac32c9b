package dev.tidemark.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.connect.TableWriter;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.ObjectVector;
import dev.tidemark.job.internal.data.TextVector;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.data.Values;
import dev.tidemark.job.internal.data.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows, arrays and maps as JSON text. For a table whose style has a delimiter, a row or an
 * array of simple values is instead its parts with that between them, if it can be read back so.
 */
final class NestedWriter implements CellWriter {
  private final TableWriter table;
  private final JsonCell json;
  private final Part whole;
  private final boolean mayDelimit;
  private final Bytes text = new Bytes();

  NestedWriter(DataType type, TableWriter table) {
    this.table = table;
    json = new JsonCell(table.style());
    whole = new Part(type);
    mayDelimit =
        type.kind() != Type.MAP
            && type.fields().stream().noneMatch(field -> field.type().kind().isNested());
  }

  @Override
  public void write(Vector values, int row) {
    Object value = requireNonNull(((ObjectVector) values).get(row));
    String delimiter = table.style().elementDelimiter();
    String delimited =
        mayDelimit && delimiter != null ? whole.delimited((List<?>) value, delimiter) : null;
    if (delimited != null) {
      table.text(delimited);
    } else {
      text.clear();
      whole.append(value);
      table.json(text);
    }
  }

  /** The value or one within it. */
  private final class Part {
    private final DataType type;
    private final List<Part> parts = new ArrayList<>();
    private final @Nullable CellWriter scalar;
    private final Vector scratch;

    Part(DataType type) {
      this.type = type;
      for (DataType.Field field : type.fields()) {
        parts.add(new Part(field.type()));
      }
      scalar = type.kind().isNested() ? null : CellWriter.of(Column.nullable("", type), json);
      scratch = type.kind().newVector();
      scratch.ensureCapacity(1);
    }

    void append(@Nullable Object value) {
      if (value == null) {
        text.append("null");
      } else if (scalar != null) {
        print(value);
        json.appendTo(text);
      } else if (value instanceof Map<?, ?> entries) {
        appendMap(entries);
      } else {
        appendList((List<?>) value);
      }
    }

    private void appendList(List<?> values) {
      boolean isRow = type.kind() == Type.ROW;
      text.append(isRow ? '{' : '[');
      for (int index = 0; index < values.size(); index++) {
        if (index > 0) {
          text.append(',');
        }
        if (isRow) {
          ValueText.appendName(type.fields().get(index).name(), text);
        }
        parts.get(isRow ? index : 0).append(values.get(index));
      }
      text.append(isRow ? '}' : ']');
    }

    private void appendMap(Map<?, ?> entries) {
      text.append('{');
      int first = text.length();
      entries.forEach(
          (key, value) -> {
            if (text.length() > first) {
              text.append(',');
            }
            ValueText.appendName(parts.get(0).asName(key), text);
            parts.get(1).append(value);
          });
      text.append('}');
    }

    /** JSON has only strings as names, so any other key is its text. */
    private String asName(@Nullable Object key) {
      if (key != null && scalar != null) {
        print(key);
        return json.text().toString();
      }
      int start = text.length();
      append(key);
      String name = new String(text.array(), start, text.length() - start, UTF_8);
      text.truncate(start);
      return name;
    }

    private void print(Object value) {
      scratch.clear(1);
      Values.set(scratch, 0, value);
      requireNonNull(scalar).write(scratch, 0);
    }

    /** Null if a reader would take that form for another value. */
    @Nullable String delimited(List<?> values, String delimiter) {
      StringJoiner joined = new StringJoiner(delimiter);
      for (int index = 0; index < values.size(); index++) {
        Part part = parts.get(type.kind() == Type.ROW ? index : 0);
        Object value = values.get(index);
        String nullText = table.style().nullLiteral();
        String cell = value == null ? nullText : part.asName(value);
        boolean isText = part.scratch instanceof TextVector;
        boolean isAmbiguous =
            value == null ? isText && cell.isEmpty() : !cell.isEmpty() && cell.equals(nullText);
        if (isAmbiguous
            || cell.contains(delimiter)
            || (values.size() == 1 && (value == null || cell.isEmpty()))) {
          return null;
        }
        joined.add(cell);
      }
      String all = joined.toString();
      return all.startsWith("[") || all.startsWith("{") ? null : all;
    }
  }
}
