package dev.tidemark.engine.internal.checkpoint;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a job resumes from: the state of its nodes, and the positions of its inputs and outputs. */
public interface SavedState {

  /**
   * The saved positions with those names, as far as there are any.
   *
   * @param names in the order in which they were saved, because format 1 stores no names
   */
  Map<String, byte[]> positions(List<String> names);

  /** The position of the transactional sink, for a checkpoint that was committed with one. */
  String transaction();

  /** Reads the saved state into a job that has had no row yet. */
  void restore(JobState state);

  /**
   * The same where a part may have been saved under another id, or under none. Format 1 cannot do
   * that, and is read this way only into a job with the same stages.
   */
  default void restore(JobState state, Function<String, @Nullable String> savedIds) {
    restore(state);
  }

  /** Empty if the job has gained its transactional sink since. */
  default Optional<String> committedTransaction() {
    return Optional.of(transaction());
  }

  default JobHistory history() {
    return JobHistory.NONE;
  }

  /** For the state of an earlier form of the job: what to run once it is sure to be resumed. */
  default Optional<Runnable> acceptance() {
    return Optional.empty();
  }
}
