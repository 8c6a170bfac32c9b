package dev.tidemark.flink.runner.io;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.cli.cluster.ClusterJob;
import dev.tidemark.core.MonotonicClock;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.stage.Deadlines;
import dev.tidemark.flink.runner.wire.Cargo;
import dev.tidemark.flink.runner.wire.Claim;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.ElementType;
import dev.tidemark.flink.runner.wire.Miss;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.formats.Notices;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.SetAsideRow;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.kafka.internal.source.TextDecoder;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row of each record, or says why it is set aside. A row's number is its offset plus one.
 */
final class TopicDecoder implements KafkaRecordDeserializationSchema<Element> {
  private static final long serialVersionUID = 1;

  private final Routes routes;
  private final int input;
  private final byte[] sample;
  private final boolean needsOrigins;
  @Opened private transient TextDecoder decoder;
  @Opened private transient Deadlines deadlines;
  @Opened private transient EventBatch batch;

  /**
   * @param sample the state of the client's decoder; empty if the topic had no records to go by
   */
  TopicDecoder(Routes routes, int input, byte[] sample) {
    this.routes = routes;
    this.input = input;
    this.sample = sample;
    needsOrigins = routes.needsOrigins();
  }

  @Override
  public void open(DeserializationSchema.InitializationContext context) {
    ClusterJob.Reading reading = routes.cluster().inputs().get(input);
    decoder =
        new TextDecoder(
            requireNonNull(reading.topic()).address(),
            reading.options(),
            reading.header(),
            Notices.NONE);
    if (sample.length > 0) {
      decoder.restore(sample);
    }
    deadlines = Deadlines.of(new Plan(routes.job()), routes.name(input));
    batch = new EventBatch(reading.options().columns().values().size());
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Element> out) {
    batch.clear();
    batch.startRow();
    String misfit = decoder.canDecode(record) ? null : learnFrom(record);
    if (!decoder.decode(record, batch, 0)) {
      return;
    }
    if (!batch.isEvent(0)) {
      out.collect(
          aside(record, SetAsideReason.MALFORMED, requireNonNullElse(misfit, batch.problem(0))));
      return;
    }
    long time = batch.time(0);
    Duration maxFuture = routes.job().inputs().get(input).watermarks().maxFuture();
    long now = maxFuture == null ? 0 : MonotonicClock.INSTANCE.millis();
    if (maxFuture != null && Saturating.subtract(time, now) > maxFuture.toMillis()) {
      out.collect(
          aside(
              record,
              SetAsideReason.FUTURE,
              SetAsideRow.usualCause(SetAsideReason.FUTURE, now, batch, 0)));
      return;
    }
    long deadline = deadlines.of(batch, 0);
    out.collect(
        new Element.Decoded(
            time,
            deadline == Deadlines.NONE ? Saturating.add(time, 1) : deadline,
            batch.kind(0) == EventBatch.Kind.MARKER,
            Cargo.of(batch, 0),
            new Claim(input, Claim.WHOLE, needsOrigins ? origin(record) : null)));
  }

  /** Returns why the record tells no layout, if it does not. */
  private @Nullable String learnFrom(ConsumerRecord<byte[], byte[]> record) {
    try {
      return decoder.prepare(List.of(record.value()), true) ? null : "its layout cannot be told";
    } catch (UsageException misfit) {
      return misfit.getMessage();
    }
  }

  private Claim.Origin origin(ConsumerRecord<byte[], byte[]> record) {
    batch.records().setInputName(0, "partition " + record.partition());
    return Claim.Origin.of(record.offset() + 1, Integer.toString(record.partition()), batch, 0);
  }

  private Element aside(
      ConsumerRecord<byte[], byte[]> record, SetAsideReason reason, String cause) {
    return new Element.Aside(
        Routes.INTAKE,
        input,
        origin(record),
        new Miss(reason, "", batch.time(0), Long.MIN_VALUE, cause));
  }

  @Override
  public TypeInformation<Element> getProducedType() {
    return ElementType.INSTANCE;
  }
}
