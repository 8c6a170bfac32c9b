package dev.tidemark.runtime.internal.cluster;

import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.Migration;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a job on a cluster takes over from earlier forms of itself.
 *
 * @param migration null unless the checkpoint that it starts from is of such a form
 * @param account the figures to start from in that case, and otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record Inheritance(JobHistory history, @Nullable Migration migration, byte[] account)
    implements Serializable {
  public static final Inheritance NONE = of(JobHistory.NONE);

  /** For a job whose checkpoint is its own. */
  public static Inheritance of(JobHistory history) {
    return new Inheritance(history, null, new byte[0]);
  }

  /** The id under which an operator has its state. */
  public String operatorId(String usual) {
    return history.operatorIds().getOrDefault(usual, usual);
  }
}
