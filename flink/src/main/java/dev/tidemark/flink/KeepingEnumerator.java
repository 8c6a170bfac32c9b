package dev.tidemark.flink;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.api.connector.source.SupportsIntermediateNoMoreSplits;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Lets the user's enumerator work with bare splits. A split comes back to it only if it was
 * assigned after the last checkpoint, so there is no watermark to lose on that way.
 */
final class KeepingEnumerator<S extends SourceSplit, C>
    implements SplitEnumerator<KeptSplit<S>, C> {
  private final SplitEnumerator<S, C> enumerator;

  KeepingEnumerator(SplitEnumerator<S, C> enumerator) {
    this.enumerator = enumerator;
  }

  @Override
  public void start() {
    enumerator.start();
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    enumerator.handleSplitRequest(subtask, host);
  }

  @Override
  public void addSplitsBack(List<KeptSplit<S>> splits, int subtask) {
    enumerator.addSplitsBack(
        splits.stream().map(KeptSplit::split).collect(Collectors.toList()), subtask);
  }

  @Override
  public void addReader(int subtask) {
    enumerator.addReader(subtask);
  }

  @Override
  public C snapshotState(long checkpoint) throws Exception {
    return enumerator.snapshotState(checkpoint);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    enumerator.notifyCheckpointComplete(checkpoint);
  }

  @Override
  public void notifyCheckpointAborted(long checkpoint) throws Exception {
    enumerator.notifyCheckpointAborted(checkpoint);
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    enumerator.handleSourceEvent(subtask, event);
  }

  @Override
  public void close() throws IOException {
    enumerator.close();
  }

  /** The context as the user's enumerator sees it. */
  record Context<S extends SourceSplit>(SplitEnumeratorContext<KeptSplit<S>> outer)
      implements SplitEnumeratorContext<S>, SupportsIntermediateNoMoreSplits {
    @Override
    public void assignSplits(SplitsAssignment<S> assignment) {
      Map<Integer, List<KeptSplit<S>>> wrapped = new HashMap<>();
      assignment
          .assignment()
          .forEach(
              (subtask, splits) ->
                  wrapped.put(
                      subtask, splits.stream().map(KeptSplit::fresh).collect(Collectors.toList())));
      outer.assignSplits(new SplitsAssignment<>(wrapped));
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
      return outer.registeredReaders();
    }

    @Override
    public Map<Integer, Map<Integer, ReaderInfo>> registeredReadersOfAttempts() {
      return outer.registeredReadersOfAttempts();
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
}
