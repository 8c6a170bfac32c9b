package dev.tidemark.sql.logical;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.sql.catalog.Table;
import dev.tidemark.sql.syntax.SqlMistake;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as an input of the plan, with all that the script's steps read from it. */
public final class TableInput {
  private final Table table;
  private final List<DeclaredRows.Field> fields = new ArrayList<>();
  private InputSpec spec;
  private Node.@Nullable Input node;

  boolean isReadFirst;
  DeclaredRows.@Nullable Field timeField;
  @Nullable Expression computedTime;

  TableInput(Table table, String name) {
    this.table = table;
    spec =
        new InputSpec(
            name,
            WatermarkSettings.of(WatermarkStrategy.bounded(Duration.ZERO)),
            TimeBase.EVENT_TIME);
  }

  void setSpec(InputSpec given) {
    spec = given;
    node = null;
    String sender = given.watermarks().sender();
    if (sender != null) {
      Expression unused = read(fieldOfSender(sender));
    }
  }

  private DeclaredRows.Field fieldOfSender(String name) {
    for (Table.Physical column : table.physicalColumns()) {
      if (column.name().equals(name)) {
        return new DeclaredRows.Field(List.of(name), column.type(), column.isNullable(), false);
      }
    }
    throw new SqlMistake(
        table.place(),
        "%s: the records of %s have no column %s; name one of %s"
            .formatted(
                Setting.SENDER,
                table.name(),
                Texts.quote(name),
                String.join(
                    ", ", table.physicalColumns().stream().map(Table.Physical::name).toList())));
  }

  Expression read(DeclaredRows.Field field) {
    if (!fields.contains(field)) {
      fields.add(field);
      node = null;
    }
    return Expression.column(node().schema(), fields.indexOf(field));
  }

  Node.Input node() {
    if (node == null) {
      node = new Node.Input(spec, rows(new DeclaredRows.NoTime()).schema());
    }
    return node;
  }

  boolean isLive() {
    return spec.timeBase() == TimeBase.WALL_CLOCK;
  }

  public String name() {
    return spec.name();
  }

  public Table table() {
    return table;
  }

  public boolean isReadFirst() {
    return isReadFirst;
  }

  /** Over the fields; null unless the event time is computed. */
  public @Nullable Expression computedTime() {
    return computedTime;
  }

  public DeclaredRows.@Nullable Field timeField() {
    return timeField;
  }

  public DeclaredRows rows(DeclaredRows.RowTime time) {
    return new DeclaredRows(
        table.physicalColumns().stream().map(Table.Physical::name).toList(),
        List.copyOf(fields),
        time,
        table.physicalColumns().stream().map(Table.Physical::type).toList());
  }
}
