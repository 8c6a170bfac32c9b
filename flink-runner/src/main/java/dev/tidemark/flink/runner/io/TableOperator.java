package dev.tidemark.flink.runner.io;

import static java.util.Objects.requireNonNull;

import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.Watermarks;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.setting.SettingNames;
import dev.tidemark.runtime.internal.connect.OutputTable;
import dev.tidemark.runtime.internal.connect.OutputTables;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one writer of an output without transactions, such as a file. It is exactly-once because a
 * restore cuts the output back to its position at the checkpoint. For standard output it emits the
 * bytes instead, for the client to collect.
 */
public final class TableOperator extends AbstractStreamOperator<byte[]>
    implements OneInputStreamOperator<Element, byte[]> {
  public static final String STATE = "end";

  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(TableOperator.class);
  private static final long FLUSH_EVERY_MILLIS = 200;

  /** Flink refuses to hand the client a larger element than its batch, which is 2 MiB. */
  private static final int MOST_BYTES_EMITTED = 1 << 16;

  private final Routes routes;
  private final int index;
  @Opened private transient ListState<byte[]> saved;
  @Opened private transient TableFeeder feeder;
  private transient @Nullable OutputTables tables;

  /** By checkpoint, what to run once it is complete. */
  @Opened private transient NavigableMap<Long, Runnable> afterCheckpoints;

  public TableOperator(Routes routes, int index) {
    this.routes = routes;
    this.index = index;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    saved =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>(STATE, BytePrimitiveArraySerializer.INSTANCE));
  }

  @Override
  public void open() throws Exception {
    OutputTable table = routes.cluster().tables().get(index);
    OutputTables opened = new OutputTables(List.of(table.endpoint()), new ToClient(), new ToLog());
    tables = opened;
    afterCheckpoints = new TreeMap<>();
    try {
      for (byte[] position : saved.get()) {
        opened.resume(position);
      }
      feeder = new TableFeeder(routes, index, layout -> opened.open(table.endpoint(), layout));
    } catch (TidemarkException e) {
      throw lasting(e);
    }
    Future<?> unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(now -> flush(), FLUSH_EVERY_MILLIS, FLUSH_EVERY_MILLIS);
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    try {
      feeder.write(record.getValue());
    } catch (TidemarkException e) {
      throw lasting(e);
    }
  }

  /** Only a table that needs watermarks is sent any, and in one chain they come as elements. */
  @Override
  public void processWatermark(Watermark mark) {
    withoutRestart(() -> feeder.watermark(Watermarks.fromFlink(mark)));
  }

  /** A full disk or a changed file would be the same after a restart, which would only hide it. */
  private static RuntimeException lasting(TidemarkException failure) {
    return new SuppressRestartsException(failure);
  }

  private static void withoutRestart(Runnable writing) {
    try {
      writing.run();
    } catch (TidemarkException e) {
      throw lasting(e);
    }
  }

  private void flush() {
    withoutRestart(requireNonNull(tables)::flush);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    flush();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    OutputTables opened = requireNonNull(tables);
    try {
      saved.update(List.of(opened.position()));
      opened
          .afterCheckpoint()
          .ifPresent(action -> afterCheckpoints.put(context.getCheckpointId(), action));
      opened.sync();
    } catch (TidemarkException e) {
      throw lasting(e);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    Map<Long, Runnable> due = afterCheckpoints.headMap(checkpoint, true);
    due.values().forEach(TableOperator::withoutRestart);
    due.clear();
  }

  @Override
  public void finish() {
    // A live input ends only when the job is stopped.
    boolean isInputComplete = routes.cluster().inputs().stream().noneMatch(InputEndpoint::isLive);
    withoutRestart(() -> requireNonNull(tables).finish(isInputComplete));
    flush();
  }

  @Override
  public void close() throws Exception {
    // An operator that is closing may no longer emit, which closing standard output could do.
    if (tables != null && !routes.cluster().tables().get(index).endpoint().isStdout()) {
      withoutRestart(tables::close);
    }
    super.close();
  }

  private static final class ToLog implements Notices {
    @Override
    public void note(String message) {
      LOG.info(SettingNames.FLAGS.spell(message));
    }

    @Override
    public void warning(String message) {
      LOG.warn(SettingNames.FLAGS.spell(message));
    }
  }

  private final class ToClient extends OutputStream {
    @Override
    public void write(int oneByte) {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int from = offset; from < offset + length; from += MOST_BYTES_EMITTED) {
        output.collect(
            new StreamRecord<>(
                Arrays.copyOfRange(
                    bytes, from, Math.min(from + MOST_BYTES_EMITTED, offset + length))));
      }
    }
  }
}
