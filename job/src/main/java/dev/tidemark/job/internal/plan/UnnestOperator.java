package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Values;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Node.Unnest} does to a row, in both runners. One thread owns it. */
public final class UnnestOperator {
  private static final List<@Nullable Object> ONLY_NULL = Collections.singletonList(null);

  private final int arrayColumn;
  private final List<?> forEmpty;
  private final Batch repeats;

  UnnestOperator(Node.Unnest node) {
    arrayColumn = node.arrayColumn();
    forEmpty = node.keepsEmpty() ? ONLY_NULL : List.of();
    repeats = new Batch(node.schema());
  }

  /** The repeats of that row, of which there may be none. Valid until the next call. */
  public Batch apply(Batch batch, int row) {
    List<?> array = (List<?>) batch.objects(arrayColumn).get(row);
    int columns = batch.schema().size();
    repeats.clear();
    repeats.setEarly(batch.isEarly());
    for (Object element : array == null || array.isEmpty() ? forEmpty : array) {
      int repeat = repeats.addRow(batch.time(row));
      repeats.setChange(repeat, batch.change(row));
      for (int column = 0; column < columns; column++) {
        repeats.vector(column).copy(repeat, batch.vector(column), row);
      }
      Values.set(repeats.vector(columns), repeat, element);
    }
    return repeats;
  }
}
