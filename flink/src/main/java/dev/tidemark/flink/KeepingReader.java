package dev.tidemark.flink;

import static java.util.Objects.requireNonNull;

import dev.tidemark.flink.internal.KeptOutput;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ExternallyInducedSourceReader;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Runs a generator for each split between the user's reader and Flink. The watermarks go through
 * Flink's own outputs for the splits, so its idleness and alignment apply to them.
 */
sealed class KeepingReader<T, S extends SourceSplit> implements SourceReader<T, KeptSplit<S>> {
  /** Flink goes through all splits for each watermark, so a busy reader sends them in rounds. */
  private static final long ROUND_MILLIS = 20;

  private static final int POLLS_BETWEEN_CLOCK_READINGS = 16;

  private final SourceReader<T, S> reader;
  private final Recipe<T> recipe;
  private final MetricGroup metrics;
  private final InstantSource clock;
  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private final Outputs outputs;
  private @Nullable ReaderOutput<T> flink;
  private boolean hasNewSplits;

  /**
   * A reader that is given no split in this time is idle, or it would hold the watermark for ever.
   */
  private final CompletableFuture<Void> patience =
      new CompletableFuture<Void>().completeOnTimeout(null, 30, TimeUnit.SECONDS);

  private boolean hasHadSplits;
  private boolean isIdle;
  private long nextRound = Long.MIN_VALUE;
  private int polls;

  private KeepingReader(
      SourceReader<T, S> reader, Recipe<T> recipe, MetricGroup metrics, InstantSource clock) {
    this.reader = reader;
    this.recipe = recipe;
    this.metrics = metrics;
    this.clock = clock;
    outputs = new Outputs();
  }

  static <T, S extends SourceSplit> KeepingReader<T, S> of(
      SourceReader<T, S> reader, Recipe<T> recipe, MetricGroup metrics, InstantSource clock) {
    return reader instanceof ExternallyInducedSourceReader<T, S> induced
        ? new ExternallyInduced<>(induced, recipe, metrics, clock)
        : new KeepingReader<>(reader, recipe, metrics, clock);
  }

  @Override
  public void addSplits(List<KeptSplit<S>> splits) {
    for (KeptSplit<S> kept : splits) {
      Lane lane = lanes.computeIfAbsent(kept.splitId(), Lane::new);
      if (kept.state().length > 0) {
        (kept.isReaders() ? outputs : lane).restore(kept);
      }
    }
    hasNewSplits = true;
    hasHadSplits = true;
    reader.addSplits(KeptSplit.bare(splits));
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
    flink = output;
    if (hasNewSplits) {
      // All splits must hold Flink's watermark before the first of them raises it.
      hasNewSplits = false;
      if (isIdle) {
        isIdle = false;
        output.markActive();
      }
      lanes.values().forEach(Lane::target);
      emitRound();
    }
    if (patience.isDone() && !hasHadSplits && !isIdle) {
      isIdle = true;
      output.markIdle();
    }
    InputStatus status = reader.pollNext(outputs);
    if (status != InputStatus.MORE_AVAILABLE
        || (++polls % POLLS_BETWEEN_CLOCK_READINGS == 0 && clock.millis() >= nextRound)) {
      emitRound();
    }
    return status;
  }

  private void emitRound() {
    for (Lane lane : lanes.values()) {
      lane.watermark.onPeriodicEmit(lane.target());
    }
    outputs.watermark().onPeriodicEmit(outputs.target());
    nextRound = clock.millis() + ROUND_MILLIS;
  }

  @Override
  public List<KeptSplit<S>> snapshotState(long checkpoint) {
    List<KeptSplit<S>> splits = new ArrayList<>();
    for (S split : reader.snapshotState(checkpoint)) {
      Lane own = lanes.get(split.splitId());
      Lane lane = own != null && own.isUsed ? own : outputs;
      splits.add(
          lane.isUsed
              ? new KeptSplit<>(
                  split, recipe.strategy().toString(), lane.watermark.save(), lane != own)
              : KeptSplit.fresh(split));
    }
    return splits;
  }

  /** A restored watermark must go out even if no record comes. */
  @Override
  public CompletableFuture<Void> isAvailable() {
    if (hasNewSplits) {
      return CompletableFuture.completedFuture(null);
    }
    return hasHadSplits || isIdle
        ? reader.isAvailable()
        : reader.isAvailable().runAfterEither(patience, () -> {});
  }

  @Override
  public void start() {
    reader.start();
  }

  @Override
  public void notifyNoMoreSplits() {
    reader.notifyNoMoreSplits();
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    reader.handleSourceEvents(event);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    reader.notifyCheckpointComplete(checkpoint);
  }

  @Override
  public void notifyCheckpointAborted(long checkpoint) throws Exception {
    reader.notifyCheckpointAborted(checkpoint);
  }

  @Override
  public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
    reader.pauseOrResumeSplits(toPause, toResume);
  }

  @Override
  public void close() throws Exception {
    reader.close();
  }

  private static final class ExternallyInduced<T, S extends SourceSplit> extends KeepingReader<T, S>
      implements ExternallyInducedSourceReader<T, KeptSplit<S>> {
    private final ExternallyInducedSourceReader<T, S> induced;

    ExternallyInduced(
        ExternallyInducedSourceReader<T, S> induced,
        Recipe<T> recipe,
        MetricGroup metrics,
        InstantSource clock) {
      super(induced, recipe, metrics, clock);
      this.induced = induced;
    }

    @Override
    public Optional<Long> shouldTriggerCheckpoint() {
      return induced.shouldTriggerCheckpoint();
    }
  }

  /** The output of one split, as the user's reader sees it. */
  private class Lane implements KeptOutput<T> {
    private final String id;
    private final SplitWatermark<T> watermark;
    private @Nullable SourceOutput<T> target;
    private boolean isUsed;

    Lane(String id) {
      this.id = id;
      watermark = new SplitWatermark<>(recipe, recipe.splitNames().of(id), metrics);
    }

    SplitWatermark<T> watermark() {
      return watermark;
    }

    @Override
    public long currentWatermark() {
      return watermark.watermark();
    }

    SourceOutput<T> target() {
      if (target == null) {
        target = requireNonNull(flink).createOutputForSplit(id);
      }
      return target;
    }

    /**
     * Where rescaling brings several readers' states together, the lowest watermark is the safe
     * one.
     */
    void restore(KeptSplit<S> kept) {
      if (!isUsed || SplitWatermark.watermarkIn(kept.state()) < watermark.watermark()) {
        watermark.restore(kept.state(), kept.strategy().equals(recipe.strategy().toString()));
      }
      isUsed = true;
    }

    @Override
    public void collect(T event) {
      collect(event, TimestampAssigner.NO_TIMESTAMP);
    }

    @Override
    public void collect(T event, long given) {
      long timestamp = recipe.timestamps().extractTimestamp(event, given);
      isUsed = true;
      target().collect(event, timestamp);
      watermark.onEvent(event, timestamp, target());
    }

    @Override
    public void emitWatermark(Watermark own) {
      target().emitWatermark(own);
    }

    @Override
    public void markIdle() {
      target().markIdle();
    }

    @Override
    public void markActive() {
      target().markActive();
    }
  }

  /** Also the lane of a reader that does not say which split a record is from. */
  private final class Outputs extends Lane implements ReaderOutput<T> {
    Outputs() {
      super("all");
    }

    @Override
    SourceOutput<T> target() {
      return requireNonNull(flink);
    }

    @Override
    public SourceOutput<T> createOutputForSplit(String split) {
      return lanes.computeIfAbsent(split, Lane::new);
    }

    @Override
    public void releaseOutputForSplit(String split) {
      Lane ended = lanes.remove(split);
      if (ended != null) {
        ended.watermark.emit(ended.target());
      }
      requireNonNull(flink).releaseOutputForSplit(split);
    }
  }
}
