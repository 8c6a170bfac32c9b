package dev.tidemark.flink.runner.wire;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Lets through the elements with one address, just before they would cross the network. */
public final class Pick extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1;

  private final int address;
  private final boolean passesWatermarks;

  public Pick(int address, boolean passesWatermarks) {
    this.address = address;
    this.passesWatermarks = passesWatermarks;
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    if (record.getValue().to() == address) {
      output.collect(record);
    }
  }

  @Override
  public void processWatermark(Watermark mark) {
    if (passesWatermarks) {
      output.emitWatermark(mark);
    }
  }
}
