package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.StageStatus;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link Pipeline} and a {@link Dataflow} have in common.
 *
 * <p><b>Threads.</b> One thread at a time owns a job, and its callbacks run on that thread before
 * the call that caused them returns.
 *
 * <p>If an input's extractor throws, the event is not taken and the job can go on. If any other
 * code of yours throws, results may be missing, so the job refuses further calls.
 */
public abstract sealed class RunningJob permits Pipeline, Dataflow {
  final Driver driver;

  RunningJob(Driver driver) {
    this.driver = driver;
  }

  /** On live input, lets the clock take effect. Call it regularly while no events come. */
  public final void tick() {
    driver.tick();
  }

  /** Ends the input, which fires every open window and timer, and returns the final ledger. */
  public final Ledger finish() {
    return driver.finish();
  }

  /** What has become of the events so far, those before a restart included. */
  public final Ledger ledger() {
    return driver.engine.ledger();
  }

  /** How each input and each stage stands: the inputs first, then the stages as they were added. */
  public final List<StageStatus> stages() {
    return driver.engine.statuses();
  }

  /**
   * Stores the whole state atomically, and returns when it is on disk. After a restart the job goes
   * on from here, so it repeats whatever it emitted later. To make your own sink exactly-once,
   * flush it first and put its position in the text too; then roll it back to that on a restart.
   *
   * @param position where you are in your input, in a form of your own; see {@link #resumedFrom}
   * @throws dev.tidemark.job.TidemarkException if it cannot be written; the job and earlier
   *     checkpoints are unharmed
   */
  public final void checkpoint(String position) {
    driver.checkpoint(requireNonNull(position, "position"));
  }

  /** The position of the checkpoint that this job started from. Give it the events after that. */
  public final Optional<String> resumedFrom() {
    return driver.resumedFrom();
  }

  /** Releases the checkpoint folder, if there is one. It closes no window and stores nothing. */
  public final void close() {
    driver.close();
  }
}
