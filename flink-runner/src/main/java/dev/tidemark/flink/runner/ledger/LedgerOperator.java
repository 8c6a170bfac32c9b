package dev.tidemark.flink.runner.ledger;

import static java.util.Objects.requireNonNull;

import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.SettingNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the job's one {@link Account}, shows it as metrics, and hands it to the client at the end.
 *
 * <p>Flink forgets the accumulators of a task that had finished before a failover, and removes the
 * checkpoints of a job that has ended. So with checkpoints the final account also goes into their
 * folder, where it tells a later run that nothing is left to do.
 */
public final class LedgerOperator extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1;

  public static final String ACCUMULATOR = "tidemark-account";
  public static final String FINAL_ACCOUNT = "account";
  public static final String STATE = "account";

  /** It holds the number of a checkpoint that was completed after the last row. */
  public static final String FINISHED = "finished";

  private final Routes routes;
  private final @Nullable String folder;
  private boolean hasFinished;
  @Opened private transient ListState<byte[]> saved;
  private transient @Nullable Account account;

  /**
   * @param folder that of the checkpoints, if there are any
   */
  public LedgerOperator(Routes routes, @Nullable String folder) {
    this.routes = routes;
    this.folder = folder;
  }

  private Account account() {
    return requireNonNull(account);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    saved =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>(STATE, BytePrimitiveArraySerializer.INSTANCE));
    account = new Account(routes);
    byte[] inherited = routes.cluster().inheritance().account();
    if (inherited.length > 0) {
      account = Account.restore(routes, inherited);
      account.markResumed();
    }
    for (byte[] bytes : saved.get()) {
      account = Account.restore(routes, bytes);
      account.markResumed();
    }
  }

  @Override
  public void open() {
    MetricGroup group = getMetricGroup().addGroup("tidemark");
    group.gauge("read", () -> account().ledger().read());
    for (String fate : account().ledger().byFate().keySet()) {
      group.gauge(fate, () -> account().ledger().byFate().get(fate));
    }
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    if (record.getValue() instanceof Element.Note note) {
      LOG.warn("{}", Texts.quote(SettingNames.KEYS.spell(note.text())));
    }
    account().take(record.getValue());
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    saved.update(List.of(account().save()));
  }

  @Override
  public void finish() throws IOException {
    hasFinished = true;
    if (folder != null) {
      Files.write(
          Path.of(folder, FINAL_ACCOUNT),
          account().save(),
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    if (hasFinished && folder != null) {
      Files.writeString(Path.of(folder, FINISHED), Long.toString(checkpoint));
    }
  }

  /** A job that is suspended is closed, but not finished. */
  @Override
  public void close() throws Exception {
    if (account != null) {
      ListAccumulator<byte[]> result = new ListAccumulator<>();
      result.add(account.save());
      getRuntimeContext().addAccumulator(ACCUMULATOR, result);
    }
    super.close();
  }
}
