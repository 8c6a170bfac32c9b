package dev.tidemark.kafka;

import dev.tidemark.job.PartitionedInput;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A {@link KafkaInput} of a topic's events, with all that it has delivered. */
final class Reader implements PartitionedInput<Long>, AutoCloseable {
  final List<Long> events = new ArrayList<>();
  final List<String> gaps = new ArrayList<>();
  private final KafkaInput<Long> input;

  private Reader(
      String address,
      String position,
      boolean acceptsGaps,
      UnaryOperator<KafkaInput.Builder<Long>> options) {
    KafkaInput.Builder<Long> builder =
        options.apply(KafkaInput.builder(address, BrokerTest::secondsOf));
    input = (acceptsGaps ? builder.onGap(gaps::add) : builder).open();
    try {
      input.resumeFrom(position);
    } catch (RuntimeException e) {
      input.close();
      throw e;
    }
  }

  static Reader with(String address, UnaryOperator<KafkaInput.Builder<Long>> options) {
    return new Reader(address, "", false, options);
  }

  /** The position is empty for the start. */
  static Reader from(String address, String position) {
    return new Reader(address, position, false, UnaryOperator.identity());
  }

  static Reader overGapsFrom(String address, String position) {
    return new Reader(address, position, true, UnaryOperator.identity());
  }

  /** The position after that many events from the start. */
  static String positionAfter(String address, int events) {
    try (Reader reader = from(address, "")) {
      return reader.readUpTo(events).position();
    }
  }

  /** Polls until it has delivered that many events in all, or a bounded read has ended. */
  Reader readUpTo(int count) {
    while (events.size() < count && input.poll(this)) {
      Thread.onSpinWait();
    }
    return this;
  }

  Reader resumeFrom(String position) {
    input.resumeFrom(position);
    return this;
  }

  String position() {
    return input.position();
  }

  @Override
  public void accept(Long event, String partition) {
    events.add(event);
  }

  @Override
  public void countMalformed() {
    throw new AssertionError("a record was malformed");
  }

  @Override
  public void setBacklog(String partition, boolean hasBacklog) {}

  @Override
  public void finishPartition(String partition) {}

  @Override
  public void close() {
    input.close();
  }
}
