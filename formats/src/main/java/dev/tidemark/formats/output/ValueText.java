package dev.tidemark.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.connect.CellStyle;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Vector;

/** Prints single values of one type as an output in JSON would. One thread at a time uses it. */
public final class ValueText {
  private final JsonCell cell = new JsonCell(CellStyle.ISO);
  private final CellWriter writer;

  public ValueText(DataType type) {
    writer = CellWriter.of(Column.nullable("", type), cell);
  }

  /** Without quotes, and empty for a null. Valid until the next call. */
  public Bytes of(Vector values, int row) {
    cell.missing();
    if (!values.isNull(row)) {
      writer.write(values, row);
    }
    return cell.text();
  }

  /** Whether JSON has the last value in quotes. */
  public boolean wasString() {
    return cell.isString();
  }

  public void appendJson(Vector values, int row, Bytes json) {
    of(values, row);
    cell.appendTo(json);
  }

  /** Appends a member's name and its colon. */
  public static void appendName(String name, Bytes json) {
    byte[] utf8 = name.getBytes(UTF_8);
    JsonStrings.append(utf8, 0, utf8.length, json);
    json.append(':');
  }
}
