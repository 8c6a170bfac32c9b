package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.ledger.RowCounts;
import java.util.Map;
import java.util.Set;

/** The state of a running job, as one part for each input and each named stage. */
public interface JobState {
  /** The state of one node of the plan. */
  record Part(Stored.StateWriter writer, Stored.StateReader reader) {}

  /** The state of a job that runs somewhere else. */
  JobState NONE = Map::of;

  /** By the nodes' stable ids. A part is read only into a job that has had no row yet. */
  Map<String, Part> parts();

  /** Called after the parts with those ids have been read, to bring the other nodes in line. */
  default void afterRestore(Set<String> restoredIds) {}

  /** Gives window stages their histories, by their ids, before any part is read. */
  default void continueFrom(Map<String, AggregateHistory> aggregates) {}

  /** Says that the parts that are about to be read are from an earlier form of the job. */
  default void expect(Migration migration) {}

  /** After those parts have been read, adds to the ledger what stages that are gone had booked. */
  default void inherit(RowCounts ofDroppedStages) {}
}
