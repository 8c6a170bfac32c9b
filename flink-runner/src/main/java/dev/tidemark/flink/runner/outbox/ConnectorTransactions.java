package dev.tidemark.flink.runner.outbox;

import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.OrphanedTransaction;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.CoordinatorNotAvailableException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Ends the transactions that Tidemark 0.1.0 left, which wrote through Flink's Kafka connector.
 * Their records are nowhere else, so one that the broker has aborted is a loss that must be told.
 */
public record ConnectorTransactions(TopicAddress address, ClientSettings settings) {
  /**
   * Commits one that a checkpoint covers, unless that has been done.
   *
   * @param isFromSavepoint a job that stops with a savepoint commits before it ends
   */
  void commit(Pending.ConnectorTransaction transaction, boolean isFromSavepoint) {
    String id = transaction.transactionalId();
    try (Admin admin = admin()) {
      TransactionDescription known = await(admin.describeTransactions(List.of(id)).description(id));
      switch (known.state()) {
        case PREPARE_COMMIT, COMPLETE_COMMIT -> {}
        case ONGOING ->
            new OrphanedTransaction(id, transaction.producerId(), transaction.epoch())
                .commit(broker(known.coordinatorId(), admin), address, settings);
        default -> throw cannotResume(transaction, "are lost, since the broker has timed out");
      }
    } catch (KafkaException e) {
      if (!(e.getCause() instanceof TransactionalIdNotFoundException || isUnsupported(e))) {
        throw settings.explain("write", address, e);
      }
      if (!isFromSavepoint) {
        throw cannotResume(
            transaction, "may never have been committed, and the cluster can no longer tell of");
      }
    }
  }

  private static Node broker(int id, Admin admin) {
    return await(admin.describeCluster().nodes()).stream()
        .filter(node -> node.id() == id)
        .findAny()
        .orElseThrow(() -> new CoordinatorNotAvailableException("broker " + id + " has gone"));
  }

  private RuntimeException cannotResume(Pending.ConnectorTransaction transaction, String fate) {
    return Failures.lasting(
        new TidemarkException(
            "cannot resume writing "
                + address
                + ": the results of the last checkpoint, which Tidemark 0.1.0 took, "
                + fate
                + " their transaction "
                + transaction.transactionalId()
                + "; start again with a new checkpoint folder and a new output topic"));
  }

  /**
   * Aborts those from after that checkpoint, which would hold up the topic's readers until they
   * time out.
   *
   * @param prefix the connector adds the table, the subtask and the checkpoint to it
   */
  public void abortAfter(long checkpoint, String prefix) {
    Pattern own = Pattern.compile(Pattern.quote(prefix) + "-\\d+-\\d+-(\\d{1,18})");
    ListTransactionsOptions open =
        new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
    try (Admin admin = admin()) {
      List<String> unwanted =
          await(admin.listTransactions(open).all()).stream()
              .map(TransactionListing::transactionalId)
              .map(own::matcher)
              .filter(id -> id.matches() && Long.parseLong(id.group(1)) > checkpoint)
              .map(Matcher::group)
              .toList();
      await(admin.fenceProducers(unwanted).all());
    } catch (KafkaException e) {
      if (!isUnsupported(e)) {
        throw settings.explain("write", address, e);
      }
    }
  }

  /** Brokers before Kafka 3.0 answer no questions about transactions. */
  private static boolean isUnsupported(KafkaException failure) {
    return failure.getCause() instanceof UnsupportedVersionException;
  }

  private Admin admin() {
    return settings.newAdmin(address, settings.outageTimeout());
  }

  private static <T> T await(KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new KafkaException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KafkaException(e);
    }
  }
}
