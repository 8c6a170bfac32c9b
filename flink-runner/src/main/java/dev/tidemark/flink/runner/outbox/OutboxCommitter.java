package dev.tidemark.flink.runner.outbox;

import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import dev.tidemark.kafka.internal.sink.TopicWriter;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.sink2.Committer;
import org.jspecify.annotations.Nullable;

/**
 * Sends each batch to the topic in one transaction, once its checkpoint is complete. It writes as
 * the embedded engine does: the transaction also records the batch's number, so the cluster can say
 * whether a commit that a crash interrupted took place.
 */
public final class OutboxCommitter implements Committer<Pending> {
  private final Outboxes outboxes;
  private final TopicAddress address;
  private final ClientSettings settings;

  /** The outbox whose transactional id the writer has taken over. */
  private @Nullable Outbox current;

  private @Nullable TopicWriter writer;

  public OutboxCommitter(Outboxes outboxes, TopicAddress address, ClientSettings settings) {
    this.outboxes = outboxes;
    this.address = address;
    this.settings = settings;
  }

  /** Flink gives the batches of an outbox in their order, and after a restore gives some again. */
  @Override
  public void commit(Collection<CommitRequest<Pending>> requests) throws IOException {
    for (CommitRequest<Pending> request : requests) {
      commit(request.getCommittable());
    }
  }

  void commit(Pending pending) throws IOException {
    if (pending instanceof Pending.ConnectorTransaction transaction) {
      new ConnectorTransactions(address, settings).commit(transaction, outboxes.resumesSavepoint());
      return;
    }
    Pending.Batch batch = (Pending.Batch) pending;
    Outbox outbox = outboxes.named(batch.outbox());
    if (batch.number() <= outbox.lastCommitted()) {
      return;
    }
    if (writer == null || !outbox.equals(current)) {
      close();
      writer = new TopicWriter(List.of(address), settings);
    }
    try {
      if (outbox.equals(current) || !takeOver(outbox, batch.number(), writer)) {
        send(outbox, batch, writer);
      }
    } catch (TidemarkException e) {
      throw Failures.lastingUnlessKafkas(e);
    }
    outbox.markCommitted(batch.number());
  }

  /** Fences whoever sent the outbox's batches before, and says whether they committed this one. */
  private boolean takeOver(Outbox outbox, long number, TopicWriter topic) {
    String id = outboxes.transactionalIdOf(outbox);
    boolean wasCommitted =
        outbox.isPrepared(number) && topic.wasCommitted(TopicWriter.positionAfter(number, id));
    topic.start(Optional.of(TopicWriter.positionAfter(wasCommitted ? number : number - 1, id)));
    current = outbox;
    return wasCommitted;
  }

  private void send(Outbox outbox, Pending.Batch batch, TopicWriter topic) throws IOException {
    BatchFile.read(outbox, batch, (key, value) -> topic.send(address.topic(), key, value));
    topic.flush();
    outbox.markPrepared(batch.number());
    topic.commit();
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
    writer = null;
    current = null;
  }
}
