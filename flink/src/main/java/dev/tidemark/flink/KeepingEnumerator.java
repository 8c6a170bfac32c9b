package dev.tidemark.flink;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SupportsBatchSnapshot;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.jspecify.annotations.Nullable;

/** Lets the user's enumerator work with bare splits. */
sealed class KeepingEnumerator<S extends SourceSplit, C>
    implements SplitEnumerator<KeptSplit<S>, C>, SupportsHandleExecutionAttemptSourceEvent {
  private final SplitEnumerator<S, C> enumerator;
  private final KeepingEnumeratorContext<S> context;

  private KeepingEnumerator(SplitEnumerator<S, C> enumerator, KeepingEnumeratorContext<S> context) {
    this.enumerator = enumerator;
    this.context = context;
  }

  static <S extends SourceSplit, C> KeepingEnumerator<S, C> of(
      SplitEnumerator<S, C> enumerator, KeepingEnumeratorContext<S> context) {
    return enumerator instanceof SupportsBatchSnapshot
        ? new WithBatchSnapshot<>(enumerator, context)
        : new KeepingEnumerator<>(enumerator, context);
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
    context.holdWatermarksOf(splits);
    enumerator.addSplitsBack(KeptSplit.bare(splits), subtask);
  }

  @Override
  public void addReader(int subtask) {
    context.holdWatermarksOfReader(subtask);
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

  /** Flink calls this under speculative execution, and would refuse the bare enumerator alike. */
  @Override
  public void handleSourceEvent(int subtask, int attempt, SourceEvent event) {
    if (!(enumerator instanceof SupportsHandleExecutionAttemptSourceEvent aware)) {
      throw new IllegalStateException(
          enumerator.getClass().getName()
              + " cannot tell the events of concurrent attempts apart; turn speculative execution off, or have it implement SupportsHandleExecutionAttemptSourceEvent");
    }
    aware.handleSourceEvent(subtask, attempt, event);
  }

  @Override
  public void close() throws IOException {
    enumerator.close();
  }

  private static final class WithBatchSnapshot<S extends SourceSplit, C>
      extends KeepingEnumerator<S, C> implements SupportsBatchSnapshot {
    WithBatchSnapshot(SplitEnumerator<S, C> enumerator, KeepingEnumeratorContext<S> context) {
      super(enumerator, context);
    }
  }
}
