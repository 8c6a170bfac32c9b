package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How the aggregates of a window stage have changed, or that the stage was added to a running job.
 *
 * <p>The two kinds of bound are event times. A fixed window is incomplete if its last millisecond
 * is before the bound, and a session if any of its rows is.
 *
 * @param layouts the aggregates that the stage has had, oldest first. A stored cell names its
 *     layout, because Flink rewrites a cell only when a row comes for it.
 * @param firstWholeLayout cells of earlier layouts lack rows, which a dropped stage held
 * @param wholeFrom the bound for all aggregates, since rows went by before the stage was there
 * @param added by name, the aggregates that were added to the stage, each with a bound of its own
 */
public record AggregateHistory(
    List<List<SavedAggregate>> layouts,
    int firstWholeLayout,
    long wholeFrom,
    Map<String, Long> added)
    implements Serializable {
  public static final long NO_BOUND = Long.MIN_VALUE;

  /** For a stage that has had those aggregates from the job's first row. */
  public static AggregateHistory of(List<SavedAggregate> aggregates) {
    return new AggregateHistory(List.of(aggregates), 0, NO_BOUND, Map.of());
  }

  public List<SavedAggregate> current() {
    return layouts.get(layouts.size() - 1);
  }

  /** Whether some results lack all their aggregates. */
  public boolean hasMissedRows() {
    return firstWholeLayout > 0 || wholeFrom != NO_BOUND;
  }

  /** Whether the {@link #current} aggregate at that index is empty in some results. */
  public boolean mayBeEmpty(int index) {
    return hasMissedRows() || added.containsKey(current().get(index).name());
  }

  public void write(DataOutput out) throws IOException {
    out.writeInt(layouts.size());
    for (List<SavedAggregate> layout : layouts) {
      out.writeInt(layout.size());
      for (SavedAggregate aggregate : layout) {
        Stored.writeText(aggregate.name(), out);
        Stored.writeText(aggregate.form(), out);
      }
    }
    out.writeInt(firstWholeLayout);
    out.writeLong(wholeFrom);
    out.writeInt(added.size());
    for (Map.Entry<String, Long> bound : added.entrySet()) {
      Stored.writeText(bound.getKey(), out);
      out.writeLong(bound.getValue());
    }
  }

  public static AggregateHistory read(DataInput in) throws IOException {
    List<List<SavedAggregate>> layouts = new ArrayList<>();
    for (int layoutsLeft = in.readInt(); layoutsLeft > 0; layoutsLeft--) {
      List<SavedAggregate> layout = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        layout.add(new SavedAggregate(Stored.readText(in), Stored.readText(in)));
      }
      layouts.add(layout);
    }
    int firstWholeLayout = in.readInt();
    long wholeFrom = in.readLong();
    Map<String, Long> added = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      added.put(Stored.readText(in), in.readLong());
    }
    return new AggregateHistory(layouts, firstWholeLayout, wholeFrom, added);
  }
}
