package dev.tidemark.flink.runner.io;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.cluster.ClusterJob;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.formats.output.MessageWriter;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Makes a record of each row of a table. Its timestamp is the time of writing. */
final class TopicEncoder implements KafkaRecordSerializationSchema<Element> {
  private static final long serialVersionUID = 1;

  private final Routes routes;
  private final int index;
  @Opened private transient TableFeeder feeder;
  private transient @Nullable ProducerRecord<byte[], byte[]> made;

  TopicEncoder(Routes routes, int index) {
    this.routes = routes;
    this.index = index;
  }

  @Override
  public void open(SerializationSchema.InitializationContext context, KafkaSinkContext sink) {
    ClusterJob.Table table = routes.cluster().tables().get(index);
    String topic = requireNonNull(table.topic()).topic();
    feeder =
        new TableFeeder(
            routes,
            index,
            columns ->
                new MessageWriter(
                    table.format(),
                    columns,
                    table.rawText(),
                    table.contents().keyCells(),
                    (key, value) -> made = new ProducerRecord<>(topic, key, value)));
  }

  @Override
  public ProducerRecord<byte[], byte[]> serialize(
      Element element, KafkaSinkContext sink, @Nullable Long timestamp) {
    feeder.write(element);
    return requireNonNull(made);
  }
}
