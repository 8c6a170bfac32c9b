package dev.tidemark.job;

import java.util.Optional;

/**
 * An output that shows results to its readers only when a checkpoint commits them, and so gets each
 * exactly once. A checkpoint calls {@link #prepare}, stores the position with the job's state, and
 * then calls {@link #commit}. After a crash between the last two, {@link #wasCommitted} decides
 * whether the job resumes from that checkpoint or from the one before.
 */
public interface TransactionalSink {
  /**
   * Called once, before any result. It must discard whatever an earlier run left uncommitted.
   *
   * @param position from the checkpoint that the job resumes from; empty for a new job
   * @throws TidemarkException if later results have been committed, which resuming would repeat
   */
  void start(Optional<String> position);

  /** Delivers the results so far without showing them, and returns a name for that point. */
  String prepare();

  /** Shows all results up to the last {@link #prepare}, and records its position, atomically. */
  void commit();

  /** Whether a commit of that position took effect. Called before {@link #start}, if at all. */
  boolean wasCommitted(String position);
}
