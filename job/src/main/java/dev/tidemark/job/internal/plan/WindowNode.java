package dev.tidemark.job.internal.plan;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Aggregates by window and key. A result is a row at the last millisecond of its window, with the
 * columns {@code window_start}, {@code window_end}, the keys and the aggregates.
 *
 * @param keyNames what the results call the key's columns
 * @param boundsType {@link Type#INSTANT}, {@link Type#TIMESTAMP} in SQL, or {@link Type#TEXT} for
 *     the stages of a job file
 */
public record WindowNode(
    String id,
    Node input,
    List<Integer> key,
    List<String> keyNames,
    Windows windows,
    WindowAlignment alignment,
    WindowLateness lateness,
    List<AggregateCall> aggregates,
    Type boundsType,
    WindowFiring firing)
    implements Node.OneInput {
  public static final List<String> BOUNDS = List.of("window_start", "window_end");
  public static final int START_COLUMN = 0;
  public static final int END_COLUMN = 1;
  public static final int FIRST_KEY_COLUMN = 2;

  /** In a run over one range of windows no row may be late, so no key has its own watermark. */
  public WindowNode {
    firing = input.isLimitedToRange() ? firing.withPerKey(null) : firing;
  }

  /** One that only the watermark fires. */
  public WindowNode(
      String id,
      Node input,
      List<Integer> key,
      List<String> keyNames,
      Windows windows,
      WindowAlignment alignment,
      WindowLateness lateness,
      List<AggregateCall> aggregates,
      Type boundsType) {
    this(
        id,
        input,
        key,
        keyNames,
        windows,
        alignment,
        lateness,
        aggregates,
        boundsType,
        WindowFiring.ON_WATERMARK);
  }

  /** Empty for sessions. */
  public Optional<WindowGrid> newGrid() {
    return WindowGrid.of(windows, alignment);
  }

  /** A repair must not put provisional figures in the place of final ones, so a range has none. */
  @Override
  public boolean givesEarlyResults() {
    return hasEarlyColumns() && !isLimitedToRange();
  }

  @Override
  public boolean hasEarlyColumns() {
    return firing.early() != null;
  }

  @Override
  public boolean emitsChanges() {
    return givesEarlyResults();
  }

  /** Where the results hold the key. {@link #key} is where the input holds it. */
  public List<Integer> resultKeyColumns() {
    return IntStream.range(FIRST_KEY_COLUMN, firstAggregateColumn()).boxed().toList();
  }

  public int firstAggregateColumn() {
    return FIRST_KEY_COLUMN + key.size();
  }

  @Override
  public String kind() {
    return "window";
  }

  @Override
  public Schema schema() {
    List<Column> columns = new ArrayList<>();
    for (String bound : BOUNDS) {
      columns.add(Column.notNull(bound, boundsType));
    }
    for (int i = 0; i < key.size(); i++) {
      columns.add(input.schema().column(key.get(i)).named(keyNames.get(i)));
    }
    columns.addAll(AggregateCall.resultColumns(aggregates));
    return new Schema(columns);
  }

  @Override
  public List<Integer> keyOf(int port) {
    return key;
  }

  @Override
  public <R> R accept(NodeVisitor<R> visitor) {
    return visitor.visitWindow(this);
  }
}
