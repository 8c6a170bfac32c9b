package dev.tidemark.advisor;

import dev.tidemark.engine.internal.stage.Deadlines;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The stages that read one input of a job, as far as they decide which of its rows are lost. A row
 * is lost if any stage finds it late.
 *
 * @param deadlines for the input's batches
 * @param spanMillis the longest window among the stages, or 1 if there is none
 * @param overstates whether the deadlines count rows as lost that a run may keep
 * @param replay gives the rows that a run loses at a delay, where that is wanted and can be had
 */
public record JobStages(
    Deadlines deadlines, long spanMillis, boolean overstates, @Nullable LongUnaryOperator replay) {
  /**
   * The stages of the plan that follow that input.
   *
   * @param replay runs the job with that delay in milliseconds for this input, and gives its late
   *     rows; null if the inputs cannot be read again
   * @param mayGoIdle whether the input has partitions and an idle timeout
   */
  public static JobStages of(
      Plan plan, Node input, boolean mayGoIdle, @Nullable LongUnaryOperator replay) {
    List<Node> stages = after(plan, input);
    long span = 1;
    boolean branches = false;
    boolean meetsAnother = false;
    for (Node stage : stages) {
      if (stage instanceof WindowNode window) {
        span = Math.max(span, window.windows().span().toMillis());
      }
      branches |= plan.readersOf(stage).size() > 1;
      meetsAnother |= !stage.inputs().stream().allMatch(from -> isAmong(from, stages));
    }
    boolean isInexact = mayGoIdle || !Deadlines.areExact(plan);
    // A replay would lean on the other input's delay, and its ledger hides a loss in one branch.
    boolean replays = isInexact && replay != null && !branches && !meetsAnother;
    return new JobStages(
        Deadlines.of(plan, input),
        span,
        (isInexact || meetsAnother) && !replays,
        replays ? replay : null);
  }

  /** The node, and all that its rows can reach. */
  private static List<Node> after(Plan plan, Node first) {
    List<Node> reached = new ArrayList<>(List.of(first));
    for (Node step : plan.steps()) {
      if (step.inputs().stream().anyMatch(from -> isAmong(from, reached))) {
        reached.add(step);
      }
    }
    return reached;
  }

  private static boolean isAmong(Node node, List<Node> nodes) {
    return nodes.stream().anyMatch(other -> other.id().equals(node.id()));
  }

  /** For the rows that a {@link Spool} replays, which are no longer the job's own input. */
  JobStages spooled() {
    return new JobStages(
        (batch, row) -> batch.longs(0).get(row), spanMillis, overstates || replay != null, null);
  }

  DelayChoice choose(NeededDelays needs, long allowed) {
    LongUnaryOperator run = replay;
    return run == null
        ? needs.choose(allowed)
        : SessionCurve.choose(needs, allowed, delay -> OptionalLong.of(run.applyAsLong(delay)));
  }
}
