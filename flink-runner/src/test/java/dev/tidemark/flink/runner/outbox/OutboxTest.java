package dev.tidemark.flink.runner.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.flink.runner.BrokerTest;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Leaves outboxes and transactions as a crash would at each step, and goes on from there. */
class OutboxTest extends BrokerTest {
  private String topic;
  private Outboxes outboxes;
  private OutboxWriter<String> writer;

  @BeforeEach
  void openOutbox() throws Exception {
    topic = createTopic(1, Map.of());
    outboxes = new Outboxes(folder.resolve("outbox").toString(), topic, false);
    writer = writerFrom(List.of());
  }

  private OutboxWriter<String> writerFrom(List<OutboxWriter.State> restored) throws IOException {
    return new OutboxWriter<>(
        outboxes, restored, receiver -> value -> receiver.send(null, value.getBytes(UTF_8)));
  }

  private Pending.Batch batchOf(String value) {
    writer.write(value, null);
    writer.flush(false);
    return (Pending.Batch) writer.prepareCommit().iterator().next();
  }

  private void commitInNewRun(Pending... restored) throws IOException {
    try (OutboxCommitter committer =
        new OutboxCommitter(outboxes, TopicAddress.parse(addressOf(topic)), ClientSettings.NONE)) {
      for (Pending pending : restored) {
        committer.commit(pending);
      }
    }
  }

  private void copyOutboxes(String from, String to) throws IOException {
    FileUtils.deleteDirectory(folder.resolve(to).toFile());
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(folder.resolve(from).toUri()),
        new org.apache.flink.core.fs.Path(folder.resolve(to).toUri()),
        false);
  }

  @Test
  void eachBatchArrivesOnceWhereverItsCommitWasInterrupted() throws Exception {
    Pending.Batch done = batchOf("done");
    Pending.Batch unnoted = batchOf("committed, but not noted");
    Pending.Batch interrupted = batchOf("sent, but not committed");
    Outbox outbox = outboxes.named(done.outbox());
    commitInNewRun(done);
    outbox.markPrepared(unnoted.number());
    copyOutboxes("outbox", "at-crash");
    commitInNewRun(done, unnoted);
    copyOutboxes("at-crash", "outbox");
    commitInNewRun(done, unnoted);
    try (KafkaProducer<String, String> crashed = transaction(outboxes.transactionalIdOf(outbox))) {
      crashed.send(new ProducerRecord<>(topic, "sent, but not committed")).get();
      outbox.markPrepared(interrupted.number());

      commitInNewRun(done, unnoted, interrupted);
      crashed.close(Duration.ZERO);
    }

    assertThat(committedValues(topic))
        .containsExactly("done", "committed, but not noted", "sent, but not committed");
    assertThat(outbox.folder().toFile().list()).containsExactly("3.committed");
  }

  @Test
  void anOldCheckpointOrADamagedBatchIsRefused() throws Exception {
    Pending.Batch first = batchOf("first");
    List<OutboxWriter.State> old = writer.snapshotState(1);
    Pending.Batch second = batchOf("second");
    Pending.Batch damaged = batchOf("third");
    copyOutboxes("outbox", "backup");
    commitInNewRun(first, second);
    Files.writeString(Path.of(outboxes.folder(), damaged.outbox(), damaged.file()), "");

    assertThatThrownBy(() -> commitInNewRun(damaged))
        .rootCause()
        .hasMessageContaining("is missing or damaged");
    assertThatThrownBy(() -> writerFrom(old)).rootCause().hasMessageContaining("would repeat");
    assertThatThrownBy(outboxes::startAfresh).hasMessageContaining("would repeat");
    copyOutboxes("backup", "outbox");
    assertThatThrownBy(() -> commitInNewRun(first))
        .rootCause()
        .hasMessageContaining("would repeat");
    assertThat(committedValues(topic)).containsExactly("first", "second");
  }

  private Pending leftOpen(String suffix) throws Exception {
    String id = topic + suffix;
    KafkaProducer<String, String> crashed = transaction(id);
    crashed.send(new ProducerRecord<>(topic, suffix)).get();
    crashed.close(Duration.ZERO);
    TransactionDescription open =
        kafka.admin().describeTransactions(List.of(id)).description(id).get();
    return new Pending.ConnectorTransaction((short) open.producerEpoch(), open.producerId(), id);
  }

  @Test
  void aTransactionOfTheFirstReleaseIsCommittedOrItsLossIsTold() throws Exception {
    Pending covered = leftOpen("-0-0-7");
    Pending aborted = leftOpen("-0-0-8");
    Pending expired = new Pending.ConnectorTransaction((short) 0, 1, "expired");

    new ConnectorTransactions(TopicAddress.parse(addressOf(topic)), ClientSettings.NONE)
        .abortAfter(7, topic);
    commitInNewRun(covered, covered);

    assertThat(committedValues(topic)).containsExactly("-0-0-7");
    assertThatThrownBy(() -> commitInNewRun(aborted)).rootCause().hasMessageContaining("are lost");
    assertThatThrownBy(() -> commitInNewRun(expired))
        .rootCause()
        .hasMessageContaining("can no longer tell");
  }
}
