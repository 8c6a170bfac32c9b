package dev.tidemark.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.engine.internal.checkpoint.JobState;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.stage.FailedExpressions;
import dev.tidemark.engine.internal.stage.KeyedStage;
import dev.tidemark.engine.internal.stage.ReorderStage;
import dev.tidemark.engine.internal.stage.Stage;
import dev.tidemark.engine.internal.stage.WindowStage;
import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Runs one job: judges each row against the watermarks, keeps the stages' state and accounts for
 * every row. It is driven by its caller on one thread, reads no clock, and allocates nothing for a
 * row that is counted. Its results do not depend on how the rows are cut into batches, nor on
 * whether it was saved and restored between them. Inputs are given by their index in the job.
 */
public final class Engine implements JobState {
  /** The rest of the heap is for growing the tables, assembling a window and reading ahead. */
  private static final double HEAP_SHARE_FOR_STATE = 0.55;

  private static final int ROWS_BETWEEN_LIMIT_CHECKS = 256;
  private static final int TEXT_BYTES_BETWEEN_LIMIT_CHECKS = 1 << 16;

  private final InputOperator[] inputOperators;

  private final InputOperator[] timedInputs;
  private final List<Stage> stages;
  private final FailedExpressions failures;
  private final Sink sink;
  private final long stateLimit;
  private long watermark = Long.MIN_VALUE;
  private int rowsSinceLimitCheck;
  private long textBytesSinceLimitCheck;

  /**
   * @param strict whether a malformed row ends the run
   */
  public Engine(Graph graph, Sink sink, boolean strict) {
    this(graph, sink, strict, (long) (HEAP_SHARE_FOR_STATE * Runtime.getRuntime().maxMemory()));
  }

  /** An engine for a job with one input, which refuses to keep more than that many bytes. */
  public Engine(Job job, PartitionTable partitions, Sink sink, long stateLimit) {
    this(Wiring.of(Plan.of(job), List.of(partitions), sink), sink, job.strict(), stateLimit);
  }

  private Engine(Graph graph, Sink sink, boolean strict, long stateLimit) {

    this.stages = List.copyOf(graph.stages);
    this.failures = graph.failures;
    this.sink = sink;
    this.stateLimit = stateLimit;
    List<Stage> shown = stages.stream().filter(Stage::isShown).toList();
    boolean isOneWindow = shown.size() == 1 && shown.get(0) instanceof WindowStage;
    for (Stage stage : stages) {
      String prefix = isOneWindow ? "" : stage.name() + ": ";
      stage.warnTo(message -> sink.warning(prefix + message));
    }
    inputOperators = new InputOperator[graph.inputs.size()];
    for (int i = 0; i < inputOperators.length; i++) {
      Graph.Input input = graph.inputs.get(i);
      String prefix = inputOperators.length == 1 ? "" : input.spec().name() + ": ";
      inputOperators[i] =
          new InputOperator(
              input,
              sink,
              message -> sink.warning(prefix + message),
              strict,
              this::onAdvance,
              graph.afterEachStep);
    }
    timedInputs =
        Arrays.stream(inputOperators)
            .filter(InputOperator::hasEventTime)
            .toArray(InputOperator[]::new);
  }

  /** Takes the input's next rows. The batch may be reused when this returns. */
  public void process(int input, EventBatch batch, int from, int to) {
    inputOperators[input].process(batch, from, to);
    rowsSinceLimitCheck += to - from;
    if (rowsSinceLimitCheck < ROWS_BETWEEN_LIMIT_CHECKS) {
      textBytesSinceLimitCheck += batch.textBytes(from, to);
    }
    if (rowsSinceLimitCheck >= ROWS_BETWEEN_LIMIT_CHECKS
        || textBytesSinceLimitCheck >= TEXT_BYTES_BETWEEN_LIMIT_CHECKS) {
      rowsSinceLimitCheck = 0;
      textBytesSinceLimitCheck = 0;
      checkStateLimit();
    }
  }

  /**
   * On live input, moves its clock before the next rows, or when there are none.
   *
   * @param silentMillis how much of the time since the last call the input was caught up and silent
   */
  public void passTime(int input, long now, long silentMillis) {
    inputOperators[input].passTime(now, silentMillis);
  }

  /** On live input, lets policies that follow the clock propose. Costs O(partitions). */
  public void periodicCheck(int input) {
    inputOperators[input].periodicCheck();
  }

  /** On live input, after the rows that came with {@link #passTime}; see {@link InputSilence}. */
  public void checkSilence(int input) {
    if (timedInputs.length > 1) {
      inputOperators[input].checkSilence(timedInputs);
    }
  }

  /** Ends one input, which then holds no stage back. */
  public void end(int input) {
    inputOperators[input].end();
    onAdvance();
  }

  public boolean hasEnded(int input) {
    return inputOperators[input].hasEnded();
  }

  /** Ends all inputs, which empties every stage. */
  public RunReport finish() {
    for (InputOperator inputOperator : inputOperators) {
      inputOperator.end();
    }
    return report();
  }

  private long lowestWatermark() {
    long lowest = Long.MAX_VALUE;
    for (InputOperator inputOperator : inputOperators) {
      lowest = Math.min(lowest, inputOperator.out.watermark());
    }
    return lowest;
  }

  private void onAdvance() {
    long lowest = lowestWatermark();
    if (lowest > watermark && lowest != Long.MAX_VALUE) {
      watermark = lowest;
      sink.watermark(rowsRead(), lowest);
    }
  }

  /** What the input has told its stages. */
  public long watermark(int input) {
    return inputOperators[input].out.watermark();
  }

  public long rowsRead() {
    long read = 0;
    for (InputOperator inputOperator : inputOperators) {
      read += inputOperator.counts.read();
    }
    return read;
  }

  long rowsRead(int input) {
    return inputOperators[input].counts.read();
  }

  public RowCounts ledger() {
    RowCounts total = new RowCounts();
    for (InputOperator inputOperator : inputOperators) {
      total.add(inputOperator.counts);
    }
    for (Stage stage : stages) {
      if (stage instanceof ReorderStage reorder) {
        total.book(Fate.FILTERED, reorder.filteredLater());
        total.book(Fate.DUPLICATE, reorder.duplicatesLater());
      } else if (stage instanceof WindowStage window) {
        total.book(Fate.FILTERED, window.filteredLater());
      }
    }
    return total;
  }

  /** The inputs first, then the stages in their order. */
  public List<StageStatus> statuses() {
    List<StageStatus> statuses = new ArrayList<>();
    for (InputOperator inputOperator : inputOperators) {
      statuses.add(inputOperator.reporter.status());
    }
    for (Stage stage : stages) {
      if (stage.isShown()) {
        statuses.add(stage.status());
      }
    }
    return List.copyOf(statuses);
  }

  public RunReport report() {
    List<InputReport> inputs = new ArrayList<>();
    for (InputOperator inputOperator : inputOperators) {
      inputs.add(inputOperator.reporter.report());
    }
    return new RunReport(ledger(), inputs, statuses(), failures.resultsByStage(), List.of());
  }

  /** By slot. */
  public List<PartitionReport> partitions(int input) {
    return inputOperators[input].reporter.partitions();
  }

  /** For queries only. */
  public WatermarkGenerator generator(int input) {
    return inputOperators[input].generator();
  }

  /** The input's highest event time that has passed the future guard. */
  public long highestTime(int input) {
    return inputOperators[input].highestAccepted();
  }

  /** The first stage that keeps windows. */
  public WindowStage firstWindow() {
    return stages.stream()
        .filter(WindowStage.class::isInstance)
        .map(WindowStage.class::cast)
        .findFirst()
        .orElseThrow();
  }

  /** Hidden steps keep no rows and show no counts, so they have nothing to save. */
  @Override
  public Map<String, Part> parts() {
    Map<String, Part> parts = new LinkedHashMap<>();
    for (InputOperator input : inputOperators) {
      parts.putAll(input.state.parts());
    }
    for (Stage stage : stages) {
      if (stage.isShown()) {
        parts.put(stage.id(), new Part(stage::save, stage::restore));
      }
      if (stage instanceof WindowStage window) {
        window
            .earlyResults()
            .ifPresent(
                early -> parts.put(stage.id() + "/early", new Part(early::save, early::restore)));
      }
    }
    parts.putAll(failures.parts());
    return parts;
  }

  /** Reads the start of an input's part. */
  public static long savedHighestTime(DataInput in) throws IOException {
    return InputState.savedHighestTime(in);
  }

  @Override
  public void continueFrom(Map<String, AggregateHistory> aggregates) {
    for (Stage stage : stages) {
      Optional.ofNullable(aggregates.get(stage.id())).ifPresent(stage::continueFrom);
    }
  }

  @Override
  public void expect(Migration migration) {
    for (InputOperator input : inputOperators) {
      input.state.expect(requireNonNull(migration.inputs().get(input.out.name())));
    }
    for (Stage stage : stages) {
      Optional.ofNullable(migration.stages().get(stage.id())).ifPresent(stage::expect);
    }
  }

  @Override
  public void inherit(RowCounts ofDroppedStages) {
    inputOperators[0].counts.add(ofDroppedStages);
  }

  @Override
  public void afterRestore(Set<String> restoredIds) {
    watermark = lowestWatermark();
    for (InputOperator input : inputOperators) {
      input.afterRestore();
    }
    for (Stage stage : stages) {
      if (!restoredIds.contains(stage.id())) {
        stage.adoptInputWatermark();
      }
    }
    reserveCaches(spareBytes());
  }

  private void checkStateLimit() {
    long spare = spareBytes();
    if (spare < 0) {
      throw overLimit(Collections.max(stages, Comparator.comparingLong(Stage::estimatedBytes)));
    }
    reserveCaches(spare);
  }

  /** What the stages' state leaves of the limit. */
  private long spareBytes() {
    long spare = stateLimit;
    for (Stage stage : stages) {
      spare -= stage.estimatedBytes();
    }
    return spare;
  }

  private void reserveCaches(long spareBytes) {
    long left = spareBytes;
    for (Stage stage : stages) {
      left -= stage.reserveCaches(left);
    }
  }

  private TidemarkException overLimit(Stage largest) {
    InputReport slowest = report().slowest();
    WatermarkStatus status = slowest.status().orElseThrow();
    String holder =
        (timedInputs.length > 1
                ? " (input " + Texts.quote(slowest.spec().name()) + " has the lowest watermark)"
                : "")
            + (slowest.partitions() > 1 && slowest.hasEventTime()
                ? " (the watermark is " + status + ")"
                : "");
    String limit = " the limit of " + (stateLimit >> 20) + " MiB for ";
    if (slowest.spec().isLimitedToRange()) {
      return new TidemarkException(
          "after %s stage %s passes%sstate, as it keeps all that the range needs until the input ends; give %s a shorter range, or give Java a larger heap (-Xmx)"
              .formatted(
                  Texts.count(rowsRead(), "row"),
                  Texts.quote(largest.name()),
                  limit,
                  Setting.BETWEEN));
    }
    if (largest instanceof KeyedStage keyed && !keyed.forgetsKeys()) {
      return new TidemarkException(
          "after "
              + Texts.count(rowsRead(), "row")
              + " stage "
              + Texts.quote(keyed.name())
              + ", which holds "
              + Texts.count(keyed.status().stateEntries(), "row")
              + " for "
              + Texts.count(keyed.liveKeys(), "key")
              + ", passes"
              + limit
              + "state"
              + holder
              + "; it keeps every key until the input ends, so use fewer keys or a window, or give Java a larger heap (-Xmx)");
    }
    String excess =
        largest instanceof WindowStage window
            ? " the open windows, with "
                + Texts.count(window.liveKeys(), "key")
                + ", pass"
                + limit
                + "window state"
                + holder
                + "; close windows sooner with a shorter delay, lateness or window"
            : " stage "
                + Texts.quote(largest.name())
                + ", which holds "
                + Texts.count(largest.status().stateEntries(), "row")
                + ", passes"
                + limit
                + "state"
                + holder
                + "; release rows sooner with a shorter delay or interval";
    return new TidemarkException(
        "after "
            + Texts.count(rowsRead(), "row")
            + excess
            + (status.reason() == WatermarkStatus.Reason.BACKLOG
                ? " or with " + Setting.MAX_DRIFT
                : " or with an idle timeout")
            + ", or give Java a larger heap (-Xmx)");
  }
}
