package dev.tidemark.flink;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.api.connector.source.SupportsIntermediateNoMoreSplits;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/**
 * The context as the user's enumerator sees it, with bare splits.
 *
 * <p>A source that reassigns its splits on recovery has them pass through its enumerator. Their
 * watermarks wait here meanwhile, and are in no checkpoint until the splits are assigned again.
 */
final class KeepingEnumeratorContext<S extends SourceSplit>
    implements SplitEnumeratorContext<S>, SupportsIntermediateNoMoreSplits {
  private final SplitEnumeratorContext<KeptSplit<S>> outer;
  private final Map<String, KeptSplit<S>> unassigned = new ConcurrentHashMap<>();

  KeepingEnumeratorContext(SplitEnumeratorContext<KeptSplit<S>> outer) {
    this.outer = outer;
  }

  /** Holds the watermarks of splits that are on their way back to the enumerator. */
  void holdWatermarksOf(List<KeptSplit<S>> splits) {
    splits.stream()
        .filter(kept -> kept.state().length > 0)
        .forEach(kept -> unassigned.put(kept.splitId(), kept));
  }

  /** The same for the splits that a reader has reported from its checkpoint. */
  void holdWatermarksOfReader(int subtask) {
    ReaderInfo reader = outer.registeredReaders().get(subtask);
    if (reader != null) {
      holdWatermarksOf(reader.getReportedSplitsOnRegistration());
    }
  }

  @Override
  public void assignSplits(SplitsAssignment<S> assignment) {
    Map<Integer, List<KeptSplit<S>>> wrapped = new HashMap<>();
    assignment
        .assignment()
        .forEach(
            (subtask, splits) ->
                wrapped.put(
                    subtask,
                    splits.stream().map(this::withWatermark).collect(Collectors.toList())));
    outer.assignSplits(new SplitsAssignment<>(wrapped));
  }

  private KeptSplit<S> withWatermark(S split) {
    KeptSplit<S> held = unassigned.remove(split.splitId());
    return held == null
        ? KeptSplit.fresh(split)
        : new KeptSplit<>(split, held.strategy(), held.state(), held.isReaders());
  }

  @Override
  public SplitEnumeratorMetricGroup metricGroup() {
    return outer.metricGroup();
  }

  @Override
  public void sendEventToSourceReader(int subtask, SourceEvent event) {
    outer.sendEventToSourceReader(subtask, event);
  }

  @Override
  public void sendEventToSourceReader(int subtask, int attempt, SourceEvent event) {
    outer.sendEventToSourceReader(subtask, attempt, event);
  }

  @Override
  public int currentParallelism() {
    return outer.currentParallelism();
  }

  @Override
  public Map<Integer, ReaderInfo> registeredReaders() {
    return withBareSplits(outer.registeredReaders());
  }

  @Override
  public Map<Integer, Map<Integer, ReaderInfo>> registeredReadersOfAttempts() {
    Map<Integer, Map<Integer, ReaderInfo>> readers =
        new HashMap<>(outer.registeredReadersOfAttempts());
    readers.replaceAll((subtask, attempts) -> withBareSplits(attempts));
    return readers;
  }

  private Map<Integer, ReaderInfo> withBareSplits(Map<Integer, ReaderInfo> readers) {
    Map<Integer, ReaderInfo> bare = new HashMap<>(readers);
    bare.replaceAll(
        (key, reader) ->
            ReaderInfo.createReaderInfo(
                reader.getSubtaskId(),
                reader.getLocation(),
                KeptSplit.bare(reader.<KeptSplit<S>>getReportedSplitsOnRegistration())));
    return bare;
  }

  @Override
  public void signalNoMoreSplits(int subtask) {
    outer.signalNoMoreSplits(subtask);
  }

  /** A hybrid source needs this of its context. */
  @Override
  public void signalIntermediateNoMoreSplits(int subtask) {
    ((SupportsIntermediateNoMoreSplits) outer).signalIntermediateNoMoreSplits(subtask);
  }

  @Override
  public <R> void callAsync(Callable<R> call, BiConsumer<R, Throwable> handler) {
    outer.callAsync(call, handler);
  }

  @Override
  public <R> void callAsync(
      Callable<R> call, BiConsumer<R, Throwable> handler, long delay, long period) {
    outer.callAsync(call, handler, delay, period);
  }

  @Override
  public void runInCoordinatorThread(Runnable action) {
    outer.runInCoordinatorThread(action);
  }

  @Override
  public void setIsProcessingBacklog(boolean isProcessingBacklog) {
    outer.setIsProcessingBacklog(isProcessingBacklog);
  }
}
