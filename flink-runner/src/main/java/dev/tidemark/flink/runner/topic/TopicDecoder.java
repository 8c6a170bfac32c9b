package dev.tidemark.flink.runner.topic;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.engine.internal.SenderColumn;
import dev.tidemark.engine.internal.stage.Deadlines;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.LedgerShare;
import dev.tidemark.flink.runner.wire.Miss;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.RowValues;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.kafka.internal.connect.TopicInputEndpoint;
import dev.tidemark.kafka.internal.source.AssignedPartition;
import dev.tidemark.kafka.internal.source.FetchedRecord;
import dev.tidemark.kafka.internal.source.TextDecoder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row of each record, or says why it is set aside. A row's number is its offset plus one.
 */
final class TopicDecoder {
  private final Routes routes;
  private final int input;
  private final boolean needsOrigins;
  private final TextDecoder decoder;
  private final Deadlines deadlines;
  private final @Nullable SenderColumn senders;
  private final RowFormat format;
  private final EventBatch batch;

  /**
   * @param layout the state of the client's decoder; empty if the topic had no records to go by
   */
  TopicDecoder(Routes routes, int input, TopicInputEndpoint topic, byte[] layout) {
    this.routes = routes;
    this.input = input;
    needsOrigins = routes.needsOrigins();
    decoder = topic.newDecoder(Notices.NONE);
    if (layout.length > 0) {
      decoder.restore(layout);
    }
    deadlines = Deadlines.of(routes.plan(), routes.node(input));
    senders = SenderColumn.of(routes.plan().inputs().get(input));
    batch = new EventBatch(topic.reading().columns().schema());
    format = RowFormat.of(batch.schema());
  }

  /** Takes the partition's next record. Null for one that is no row, such as a header. */
  @Nullable Element decodeNext(AssignedPartition partition) {
    FetchedRecord record = partition.take(decoder);
    batch.clear();
    batch.startRow();
    String misfit = decoder.canDecode(record) ? null : learnFrom(record);
    if (!decoder.decode(record, partition.clock(), batch, 0)) {
      return null;
    }
    if (!batch.isEvent(0)) {
      return aside(record, SetAsideReason.MALFORMED, requireNonNullElse(misfit, batch.problem(0)));
    }
    long time = batch.time(0);
    Duration maxFuture = routes.plan().inputs().get(input).spec().watermarks().maxFuture();
    long now = maxFuture == null ? 0 : MonotonicClock.INSTANCE.millis();
    if (maxFuture != null && Saturating.subtract(time, now) > maxFuture.toMillis()) {
      return aside(
          record,
          SetAsideReason.FUTURE,
          SetAsideRow.usualCause(SetAsideReason.FUTURE, now, batch, 0));
    }
    partition.onEvent(time, record);
    long deadline = deadlines.of(batch, 0);
    return new Element.Decoded(
        time,
        deadline == Deadlines.NONE ? Saturating.add(time, 1) : deadline,
        batch.kind(0) == EventBatch.Kind.MARKER,
        senders == null ? Observation.NO_SENDER : senders.numberAt(batch, 0),
        RowValues.of(format, batch, 0),
        new LedgerShare(input, LedgerShare.WHOLE, needsOrigins ? origin(record) : null));
  }

  /** Returns why the record tells no layout, if it does not. */
  private @Nullable String learnFrom(FetchedRecord record) {
    try {
      return decoder.prepareWithEvents(List.of(requireNonNull(record.value())), true)
          ? null
          : "its layout cannot be told";
    } catch (UsageException misfit) {
      return Texts.messageOf(misfit);
    }
  }

  private LedgerShare.Origin origin(FetchedRecord record) {
    batch.records().setInputName(0, "partition " + record.partition());
    return LedgerShare.Origin.of(
        record.offset() + 1, Integer.toString(record.partition()), batch, 0);
  }

  private Element aside(FetchedRecord record, SetAsideReason reason, String cause) {
    return new Element.Aside(
        Routes.TOPIC_INPUT,
        input,
        origin(record),
        new Miss(reason, "", batch.time(0), Long.MIN_VALUE, cause));
  }
}
