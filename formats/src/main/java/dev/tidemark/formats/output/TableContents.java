package dev.tidemark.formats.output;

import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.UniqueKey;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.setting.SettingNames;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What one output table of a run holds, whatever its format and wherever it goes. */
public sealed interface TableContents extends Serializable {
  TableLayout layout(Plan plan);

  /** A sink that gives what belongs in the table to a writer of that {@link #layout}. */
  Sink writeTo(RowWriter writer, Plan plan);

  /** The results of a window stage: its bounds, its keys, its aggregates and perhaps the change. */
  record Results(int output, List<String> keyNames, List<String> aggregateNames, boolean withChange)
      implements TableContents {
    @Override
    public TableLayout layout(Plan plan) {
      Node.Output node = plan.outputs().get(output);
      boolean isEarly = plan.writesEarlyRows(node);
      List<Column> columns = new ArrayList<>();
      for (String name : columnNames(isEarly)) {
        columns.add(written(node, columns.size()).named(name));
      }
      List<Integer> key = new ArrayList<>();
      while (key.size() < WindowNode.FIRST_KEY_COLUMN + keyNames.size()) {
        key.add(key.size());
      }
      return new TableLayout(
          new Schema(columns),
          key,
          withChange || isEarly ? "change" : null,
          isEarly ? "final" : null,
          keyNames.size(),
          false);
    }

    private static Column written(Node.Output node, int column) {
      WindowNode window = (WindowNode) node.input();
      if (column < WindowNode.FIRST_KEY_COLUMN) {
        return Column.notNull("", Type.INSTANT);
      }
      if (column >= window.firstAggregateColumn()) {
        AggregateSpec spec = window.aggregates().get(column - window.firstAggregateColumn()).spec();
        if (spec instanceof AggregateSpec.Count || spec instanceof AggregateSpec.Distinct) {
          return Column.notNull("", Type.BIGINT);
        }
      }
      return node.schema().column(column);
    }

    /** A key whose name is taken, such as one called count, becomes key_count. */
    List<String> columnNames(boolean isEarly) {
      List<String> after = new ArrayList<>(aggregateNames);
      if (withChange || isEarly) {
        after.add("change");
      }
      if (isEarly) {
        after.add("final");
      }
      List<String> names = new ArrayList<>(WindowNode.BOUNDS);
      for (String key : keyNames) {
        StringBuilder name = new StringBuilder(key);
        while (names.contains(name.toString()) || after.contains(name.toString())) {
          name.insert(0, "key_");
        }
        names.add(name.toString());
      }
      names.addAll(aggregateNames);
      return names;
    }

    @Override
    public Sink writeTo(RowWriter writer, Plan plan) {
      Node.Output node = plan.outputs().get(output);
      return new OutputSink(node, new ResultRetyper(node.schema(), layout(plan).schema(), writer));
    }
  }

  /** Results in which a change of the job leaves the columns at those places empty for a while. */
  record WithEmptyValues(TableContents results, Set<Integer> columns) implements TableContents {
    @Override
    public TableLayout layout(Plan plan) {
      return results.layout(plan).withNullable(columns);
    }

    @Override
    public Sink writeTo(RowWriter writer, Plan plan) {
      return results.writeTo(writer, plan);
    }
  }

  /**
   * The rows of any other stream, for the plan's output with that index.
   *
   * @param withChange whether rows may correct earlier ones
   * @param primaryKey the names of the columns that the user declared as the key, if any
   */
  record Rows(int output, boolean withChange, List<String> primaryKey) implements TableContents {
    public Rows(int output) {
      this(output, false, List.of());
    }

    @Override
    public TableLayout layout(Plan plan) {
      Node.Output node = plan.outputs().get(output);
      List<String> names = node.schema().names();
      return new TableLayout(
          node.schema(),
          primaryKey.isEmpty()
              ? UniqueKey.of(node)
              : primaryKey.stream().map(names::indexOf).toList(),
          withChange ? freeName("change", names) : null,
          plan.writesEarlyRows(node) ? freeName("final", names) : null,
          TableLayout.NO_KEY,
          false);
    }

    private static String freeName(String wanted, List<String> taken) {
      return taken.contains(wanted) ? freeName("_" + wanted, taken) : wanted;
    }

    @Override
    public Sink writeTo(RowWriter writer, Plan plan) {
      return new OutputSink(plan.outputs().get(output), writer);
    }
  }

  /**
   * The side output: one row for each event that is late, partial, future or malformed. It is the
   * same for every plan.
   *
   * @param withPlace whether to add the input and the stage, for a job that has several
   */
  record SetAside(boolean withPlace, SettingNames settingNames) implements TableContents {
    @Override
    public TableLayout layout(Plan plan) {
      return layout();
    }

    public TableLayout layout() {
      Schema all = SetAsideRow.schema();
      Schema schema =
          withPlace ? all : new Schema(all.columns().subList(0, all.names().indexOf("input")));
      return new TableLayout(schema, List.of(), null, TableLayout.NO_KEY, true);
    }

    @Override
    public Sink writeTo(RowWriter writer, Plan plan) {
      return writeTo(writer);
    }

    public Sink writeTo(RowWriter writer) {
      Batch batch = new Batch(SetAsideRow.schema());
      Selection onlyRow = new Selection().setRow(0);
      return new Sink() {
        @Override
        public void setAside(SetAsideRow row) {
          batch.clear();
          row.appendTo(batch, settingNames);
          writer.write(batch, onlyRow);
        }
      };
    }
  }

  /** Each rise of the watermark, with the number of rows after which it happened. */
  record Watermarks() implements TableContents {
    @Override
    public TableLayout layout(Plan plan) {
      return TableLayout.of(
          Schema.of(
              Column.notNull("row", Type.BIGINT), Column.notNull("watermark_ms", Type.BIGINT)));
    }

    @Override
    public Sink writeTo(RowWriter writer, Plan plan) {
      Batch batch = new Batch(layout(plan).schema());
      Selection onlyRow = new Selection().setRow(0);
      return new Sink() {
        @Override
        public void watermark(long rows, long watermark) {
          if (!TimeBase.isReal(watermark)) {
            return;
          }
          batch.resetToOneRow(watermark);
          batch.longs(0).set(0, rows);
          batch.longs(1).set(0, watermark);
          writer.write(batch, onlyRow);
        }
      };
    }
  }
}
