package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * Describes the columns of the rows that a script's interval join holds, so that an edited script
 * can unpack those rows and find its own columns in them.
 *
 * <p>A column is one text: its port, its type's kind, precision and scale, whether it may be null,
 * and then what it is computed from.
 */
public final class JoinColumns {
  private static final int PORT = 0;
  private static final int KIND = 1;
  private static final int PRECISION = 2;
  private static final int SCALE = 3;
  private static final int IS_NULLABLE = 4;

  private JoinColumns() {}

  public static List<String> of(KeyedNode.IntervalJoin join) {
    ValueOrigins origins = new ValueOrigins();
    List<String> columns = new ArrayList<>();
    for (int port = 0; port < join.inputs().size(); port++) {
      Node side = join.inputs().get(port);
      for (int index = 0; index < side.schema().size(); index++) {
        Column column = side.schema().column(index);
        DataType type = column.dataType();
        columns.add(
            "%s %s %s %s %s %s"
                .formatted(
                    port,
                    type.kind().name(),
                    type.precision(),
                    type.scale(),
                    column.isNullable(),
                    origins.ofKey(side, index)));
      }
    }
    return columns;
  }

  /** A nested type is not described well enough to be unpacked, and a new column will be null. */
  public static boolean canConvert(List<String> saved, List<String> now) {
    return !saved.isEmpty()
        && saved.stream().noneMatch(column -> typeOf(column).kind().isNested())
        && now.stream()
            .allMatch(
                column ->
                    saved.contains(column) || Boolean.parseBoolean(part(column, IS_NULLABLE)));
  }

  /** The descriptions of that side's columns. */
  public static List<String> at(int port, List<String> columns) {
    return columns.stream().filter(column -> Integer.parseInt(part(column, PORT)) == port).toList();
  }

  /** Each column has its description as its name. */
  public static Schema schemaOf(List<String> columns) {
    return new Schema(
        columns.stream().map(column -> Column.nullable(column, typeOf(column))).toList());
  }

  private static DataType typeOf(String column) {
    return new DataType(
        Type.valueOf(part(column, KIND)),
        Integer.parseInt(part(column, PRECISION)),
        Integer.parseInt(part(column, SCALE)),
        List.of());
  }

  private static String part(String column, int place) {
    return column.split(" ", place + 2)[place];
  }
}
