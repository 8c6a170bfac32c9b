package dev.tidemark.engine.internal.stage;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.rules.RowLateness;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the stages report about one row on its way through them. It is reused for the next row. */
public final class RowOutcome {
  private long deadline;
  private @Nullable Stage missedBy;
  private Fate miss = Fate.LATE;
  private long bound;
  private long watermarkMet;
  private String problem = "";
  private boolean hasFailed;

  /** Whether this is a row of an input, and no other branch has a say in its fate. */
  boolean isSole;

  /** Whether a stage made or held the row, so that the ledger has no place for its failure. */
  boolean isResult;

  /** Whether a join has taken the input's row, so that a filter can no longer remove that. */
  boolean isPair;

  public void start(boolean sole) {
    deadline = Deadlines.NONE;
    missedBy = null;
    hasFailed = false;
    isSole = sole;
  }

  /**
   * The lowest watermark at which some stage would lose, or did lose, a row with that time. One
   * that no stage could lose, such as a filtered one, counts as lost once it is behind: a budget
   * that took it for safe would learn to wait too little for the others.
   */
  public long deadline(long time) {
    return deadlineOf(time, deadline);
  }

  /** The same from the lowest deadline that the stages have told, or {@link Deadlines#NONE}. */
  public static long deadlineOf(long time, long lowest) {
    return lowest == Deadlines.NONE ? RowLateness.deadlineOf(time) : lowest;
  }

  void limitDeadline(long stageDeadline) {
    deadline = Math.min(deadline, stageDeadline);
  }

  /** Returns the lowest deadline so far, and starts again without one. */
  long takeDeadline() {
    long soFar = deadline;
    deadline = Deadlines.NONE;
    return soFar;
  }

  /** Notes that the row is late or partial at that stage, and returns the fate. */
  Fate missed(Stage stage, Fate fate, long stageDeadline) {
    missedBy = stage;
    watermarkMet = stage.onInputClock(stage.watermarkMet());
    miss = fate;
    bound = stageDeadline;
    return fate;
  }

  Fate unreadable(Stage stage, String stageProblem) {
    problem = stageProblem;
    return missed(stage, Fate.MALFORMED, 0);
  }

  /** Notes that an expression failed. If another branch found the row late, that is the cause. */
  Fate failed(Stage stage, String stageProblem) {
    hasFailed = true;
    problem = stageProblem;
    if (missedBy == null || miss == Fate.MALFORMED) {
      unreadable(stage.shownAs(), problem);
      watermarkMet = stage.onInputClock(stage.watermark());
    }
    return Fate.MALFORMED;
  }

  /** Why an expression failed on the row in some branch, if one did. */
  public Optional<String> failure() {
    return hasFailed ? Optional.of(problem) : Optional.empty();
  }

  /** For a row that is late, partial or malformed: the last stage that turned it down. */
  public Stage missedBy() {
    return requireNonNull(missedBy);
  }

  /** For such a row, the watermark that it met there, on the input's clock. */
  public long watermarkMet() {
    return watermarkMet;
  }

  /** For such a row, which has that event time, why, in plain words. */
  public String cause(Fate fate, long time) {
    String cause = miss == Fate.MALFORMED ? problem : missedBy().whyMissed(miss, bound, time);
    return fate == miss ? cause : cause + SetAsideRow.COUNTED_ELSEWHERE;
  }
}
