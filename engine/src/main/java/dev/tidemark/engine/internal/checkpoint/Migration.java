package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a job reads the state that an earlier form of it saved.
 *
 * @param stages all of the job's, by id
 * @param droppedFiltered rows that a dropped stage had booked as filtered, which the ledger keeps
 * @param droppedDuplicates the same for duplicates
 */
public record Migration(
    Map<String, SavedInput> inputs,
    Map<String, SavedStage> stages,
    Map<String, AggregateHistory> aggregates,
    long droppedFiltered,
    long droppedDuplicates)
    implements Serializable {

  /**
   * What the earlier form of the job saved of an input.
   *
   * @param hadLookahead whether its future guard could hold rows back
   * @param hasSameColumns whether such rows have the columns that the job reads now
   */
  public record SavedInput(boolean hadLookahead, boolean hasSameColumns) implements Serializable {}

  /**
   * Where a stage finds its saved state, and in what form.
   *
   * @param id under which its state was saved; null for a new stage
   * @param columns of the rows that it holds, as a description lists them; null if they are the
   *     same
   * @param layouts how many its {@link AggregateHistory} had then
   * @param gainsKeyWatermarks whether it is a window whose keys had no watermarks of their own, and
   *     have now
   */
  public record SavedStage(
      @Nullable String id, @Nullable List<String> columns, int layouts, boolean gainsKeyWatermarks)
      implements Serializable {
    public static final SavedStage NEW = new SavedStage(null, null, 0, false);

    public Optional<Schema> schema() {
      return Optional.ofNullable(columns).map(PlanDescriber::schemaOf);
    }
  }

  /** Reads the state into a job that has had no row yet. */
  public void restore(SavedState saved, JobState state) {
    state.continueFrom(aggregates);
    state.expect(this);
    saved.restore(state, this::savedIdOf);
    RowCounts ofDroppedStages = new RowCounts();
    ofDroppedStages.book(Fate.FILTERED, droppedFiltered);
    ofDroppedStages.book(Fate.DUPLICATE, droppedDuplicates);
    state.inherit(ofDroppedStages);
    state.continueFrom(aggregates);
  }

  /** A stage's further parts have its id, a slash and a word. */
  private @Nullable String savedIdOf(String part) {
    int stageEnd = stages.containsKey(part) ? part.length() : Math.max(0, part.lastIndexOf('/'));
    SavedStage stage = inputs.containsKey(part) ? null : stages.get(part.substring(0, stageEnd));
    if (stage == null) {
      return part;
    }
    return stage.id() == null ? null : stage.id() + part.substring(stageEnd);
  }
}
