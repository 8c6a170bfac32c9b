package dev.tidemark.flink.runner.wire;

import java.util.concurrent.Future;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** An operator that takes the elements with its address, passes all others on, and keeps books. */
public abstract class ElementOperator extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1;
  private static final long REPORT_EVERY_MILLIS = 1000;

  protected final Routes routes;
  protected final int address;

  @Opened protected transient LedgerReporter books;
  @Opened private transient StreamRecord<Element> reused;

  protected ElementOperator(Routes routes, int address) {
    this.routes = routes;
    this.address = address;
  }

  protected abstract void take(Element element) throws Exception;

  /** The last chance to add to the figures before they are sent. */
  protected void beforeReport() {}

  @Override
  public void open() throws Exception {
    TaskInfo task = getRuntimeContext().getTaskInfo();
    reused = new StreamRecord<>(null);
    books =
        new LedgerReporter(
            routes, task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks(), this::emit);
    Future<?> unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(now -> report(), REPORT_EVERY_MILLIS, REPORT_EVERY_MILLIS);
  }

  protected final void emit(Element element) {
    output.collect(reused.replace(element));
  }

  @Override
  public final void processElement(StreamRecord<Element> record) throws Exception {
    if (record.getValue().to() == address) {
      take(record.getValue());
    } else {
      output.collect(record);
    }
  }

  private void report() {
    beforeReport();
    books.report();
  }

  @Override
  public final void prepareSnapshotPreBarrier(long checkpoint) {
    report();
  }

  @Override
  public final void finish() {
    report();
  }
}
