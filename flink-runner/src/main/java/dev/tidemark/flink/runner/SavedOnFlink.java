package dev.tidemark.flink.runner;

import dev.tidemark.engine.internal.change.Refusal;
import dev.tidemark.engine.internal.change.SavedJob;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.flink.runner.ledger.Account;
import dev.tidemark.flink.runner.ledger.LedgerOperator;
import dev.tidemark.flink.runner.wire.Figures;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.runtime.internal.cluster.ClusterRunner;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job that wrote Flink's latest checkpoint. Its figures come from its ledger's state. */
final class SavedOnFlink implements SavedJob {
  private final JobDescription description;
  private final JobHistory history;
  private final List<String> streams;

  /** Null if the job has taken no checkpoint, and so has nothing to keep. */
  private final @Nullable Account account;

  SavedOnFlink(
      JobDescription description,
      JobHistory history,
      @Nullable FlinkCheckpoint checkpoint,
      Routes routes) {
    this.description = description;
    this.history = history;
    streams = streamsOf(description, routes.plan());
    account =
        Optional.ofNullable(checkpoint)
            .flatMap(found -> found.bytesOf(operatorId("ledger"), LedgerOperator.STATE))
            .map(bytes -> Account.restore(routes, streams.size(), bytes))
            .orElse(null);
  }

  private static List<String> streamsOf(JobDescription job, Plan plan) {
    List<String> noted = job.note(Subject.JOB, ClusterRunner.STREAMS_NOTE);
    if (noted.isEmpty() && plan.isScript()) {
      throw new Refusal(
          "it does not list the script's operators",
          "resume the script unchanged once, and then change it");
    }
    return noted.isEmpty()
        ? Stream.of(Subject.Role.INPUT, Subject.Role.STAGE)
            .flatMap(role -> job.subjects(role).stream())
            .map(Subject::id)
            .toList()
        : noted;
  }

  String operatorId(String usual) {
    return history.operatorIds().getOrDefault(usual, usual);
  }

  /** The ids of its inputs and steps, in the order of their addresses. */
  List<String> streams() {
    return streams;
  }

  /**
   * The account as the changed job would have saved it.
   *
   * @param origins for each of that job's streams, the id of the one that it takes over, if any
   */
  byte[] accountFor(List<Optional<String>> origins) {
    return account == null
        ? new byte[0]
        : account.saveFor(origins.stream().map(id -> id.map(streams::indexOf)).toList());
  }

  @Override
  public JobDescription description() {
    return description;
  }

  @Override
  public JobHistory history() {
    return history;
  }

  @Override
  public long highestTime(String input) {
    return account == null ? Long.MIN_VALUE : account.totalsOf(streams.indexOf(input)).highMark();
  }

  @Override
  public Figures figuresOf(String stage) {
    int stream = streams.indexOf(stage);
    return account == null
        ? new Figures(Long.MIN_VALUE, 0, 0, 0)
        : new Figures(
            account.slowestOf(stream).low(), account.totalsOf(stream).stateEntries(), 0, 0);
  }
}
