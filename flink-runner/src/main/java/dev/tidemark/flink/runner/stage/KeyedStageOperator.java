package dev.tidemark.flink.runner.stage;

import dev.tidemark.flink.runner.wire.CodecSerializer;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.Watermarks;
import dev.tidemark.job.Codec;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.state.internal.InternalValueState;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;

/** A stage with keyed state and timers. A timer has a tag, whose meaning is the stage's own. */
abstract class KeyedStageOperator extends StageOperator implements Triggerable<String, Long> {
  private static final long serialVersionUID = 1;

  @Opened transient InternalTimerService<Long> timers;
  private long lastTimer = Long.MIN_VALUE;

  KeyedStageOperator(Routes routes, int stream) {
    super(routes, stream);
  }

  /** The watermark has passed that time. The timer's key is the current one. */
  abstract void onPassed(long time, long tag, String key) throws Exception;

  /**
   * Timers with equal times fire in any order, so a stage gathers their rows and sorts them here.
   */
  void emitGathered() {}

  @Override
  public void open() throws Exception {
    super.open();
    timers = getInternalTimerService("timers", LongSerializer.INSTANCE, this);
  }

  final <T> ValueState<T> valueState(String name, Class<? extends Codec<T>> codec)
      throws Exception {
    return getPartitionedState(new ValueStateDescriptor<>(name, new CodecSerializer<>(codec)));
  }

  /** State for each key and time, where the time is its namespace. */
  @SuppressWarnings("unchecked") // Flink's own window operator makes the same cast.
  final <T> InternalValueState<String, Long, T> stateByTime(
      String name, Class<? extends Codec<T>> codec) throws Exception {
    ValueState<T> state =
        getOrCreateKeyedState(
            LongSerializer.INSTANCE,
            new ValueStateDescriptor<>(name, new CodecSerializer<>(codec)));
    return (InternalValueState<String, Long, T>) state;
  }

  final void fireTimersBelow(long watermark) throws Exception {
    getTimeServiceManager()
        .orElseThrow()
        .advanceWatermark(new Watermark(Watermarks.toFlink(watermark)));
    emitGathered();
  }

  @Override
  long advance() throws Exception {
    fireTimersBelow(watermark());
    return watermark();
  }

  @Override
  public final void onEventTime(InternalTimer<String, Long> timer) throws Exception {
    if (timer.getTimestamp() != lastTimer) {
      lastTimer = timer.getTimestamp();
      emitGathered();
    }
    onPassed(timer.getTimestamp(), timer.getNamespace(), timer.getKey());
  }

  @Override
  public final void onProcessingTime(InternalTimer<String, Long> timer) {
    throw new IllegalStateException("no stage goes by the clock");
  }
}
