package dev.tidemark.flink.runner.io;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.cluster.ClusterJob;
import dev.tidemark.core.MonotonicClock;
import dev.tidemark.flink.FlinkWatermarks;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.ElementType;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.formats.Notices;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.Consumers;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import dev.tidemark.kafka.internal.source.TextDecoder;
import dev.tidemark.kafka.internal.source.TopicOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Sets Flink's Kafka connector up as the embedded engine reads and writes topics. */
public final class Topics {
  private static final int SAMPLE_RECORDS = 200;

  /** The most that a broker allows unless told otherwise. A job must be resumed within it. */
  private static final int TRANSACTION_TIMEOUT_MILLIS = 900_000;

  private Topics() {}

  /** The records of that input, decoded and with watermarks, for a {@link TopicIntake}. */
  public static SingleOutputStreamOperator<Element> read(
      StreamExecutionEnvironment env, Routes routes, int input, Notices notices) {
    ClusterJob.Reading reading = routes.cluster().inputs().get(input);
    TopicOptions topic = requireNonNull(reading.topic());
    TopicAddress address = topic.address();
    Map<TopicPartition, Long> starts;
    byte[] sample;
    try (KafkaConsumer<byte[], byte[]> consumer =
        Consumers.of(address, topic.settings(), topic.readsCommitted(), Map.of())) {
      Duration timeout = topic.settings().callTimeout();
      starts = topic.start().resolve(consumer, partitionsOf(address, consumer, timeout), timeout);
      sample =
          sample(
              consumer,
              starts,
              new TextDecoder(address, reading.options(), reading.header(), notices),
              topic);
    } catch (KafkaException e) {
      throw topic.settings().explain("read", address, e);
    }
    Map<String, Object> fixed =
        Map.of(
            "group.id",
            "",
            "enable.auto.commit",
            false,
            "commit.offsets.on.checkpoint",
            false,
            "allow.auto.create.topics",
            false,
            "isolation.level",
            topic.readsCommitted() ? "read_committed" : "read_uncommitted");
    Map<String, Object> defaults =
        Map.of(
            "partition.discovery.interval.ms",
            topic.untilEnd() ? -1 : 5_000,
            "fetch.max.wait.ms",
            50);
    KafkaSourceBuilder<Element> source =
        KafkaSource.<Element>builder()
            .setTopics(address.topic())
            .setProperties(properties(topic.settings().forClient(address, defaults, fixed)))
            .setStartingOffsets(OffsetsInitializer.offsets(starts, OffsetResetStrategy.NONE))
            .setDeserializer(new TopicDecoder(routes, input, sample));
    if (topic.untilEnd()) {
      source.setBounded(OffsetsInitializer.latest());
    }
    // A subtask without a partition would hold the watermark for ever.
    return env.fromSource(
            watermarks(routes, input).keptIn(source.build()),
            pacing(topic, routes.name(input)),
            routes.name(input),
            ElementType.INSTANCE)
        .setParallelism(Math.min(env.getParallelism(), starts.size()));
  }

  private static List<TopicPartition> partitionsOf(
      TopicAddress address, KafkaConsumer<?, ?> consumer, Duration timeout) {
    List<TopicPartition> partitions =
        consumer.partitionsFor(address.topic(), timeout).stream()
            .map(info -> new TopicPartition(info.topic(), info.partition()))
            .toList();
    if (partitions.isEmpty()) {
      throw address.unknown();
    }
    return partitions;
  }

  /**
   * All subtasks must read values alike, so the client works their layout out, if there are any
   * yet.
   */
  private static byte[] sample(
      KafkaConsumer<byte[], byte[]> consumer,
      Map<TopicPartition, Long> starts,
      TextDecoder decoder,
      TopicOptions topic) {
    Duration timeout = topic.settings().callTimeout();
    consumer.assign(starts.keySet());
    starts.forEach(consumer::seek);
    Map<TopicPartition, Long> ends = consumer.endOffsets(starts.keySet(), timeout);
    List<byte[]> values = new ArrayList<>();
    long deadline = MonotonicClock.INSTANCE.millis() + timeout.toMillis();
    while (values.size() < SAMPLE_RECORDS
        && MonotonicClock.INSTANCE.millis() < deadline
        && ends.entrySet().stream()
            .anyMatch(end -> consumer.position(end.getKey(), timeout) < end.getValue())) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
        if (record.value() != null && record.value().length > 0) {
          values.add(record.value());
        }
      }
    }
    decoder.prepare(values, topic.untilEnd());
    return decoder.state();
  }

  private static FlinkWatermarks<Element> watermarks(Routes routes, int input) {
    WatermarkSettings settings = routes.job().inputs().get(input).watermarks();
    return FlinkWatermarks.<Element>of(
            settings.strategy(),
            (element, given) ->
                element instanceof Element.Decoded row
                    ? row.time()
                    : TimestampAssigner.NO_TIMESTAMP)
        .withDeadlines((element, time) -> ((Element.Decoded) element).deadline())
        .withMarkers(element -> ((Element.Decoded) element).isMarker())
        .withSplitNames(split -> split.substring(split.lastIndexOf('-') + 1));
  }

  private static WatermarkStrategy<Element> pacing(TopicOptions topic, String group) {
    WatermarkStrategy<Element> pacing = WatermarkStrategy.noWatermarks();
    pacing = topic.idleTimeout() == null ? pacing : pacing.withIdleness(topic.idleTimeout());
    return topic.maxDrift() == null
        ? pacing
        : pacing.withWatermarkAlignment(group, topic.maxDrift(), Duration.ofMillis(100));
  }

  /** Writes that table in transactions whose ids start with that text, or without if it is null. */
  public static KafkaSink<Element> sink(Routes routes, int table, @Nullable String transactions) {
    TopicAddress address = requireNonNull(routes.cluster().tables().get(table).topic());
    ClientSettings client = routes.cluster().kafka();
    try (KafkaConsumer<?, ?> consumer = Consumers.of(address, client, true, Map.of())) {
      partitionsOf(address, consumer, client.callTimeout());
    } catch (KafkaException e) {
      throw client.explain("write", address, e);
    }
    Map<String, Object> settings =
        client.forClient(
            address,
            Map.of("linger.ms", 10, "transaction.timeout.ms", TRANSACTION_TIMEOUT_MILLIS),
            Map.of("acks", "all", "transactional.id", "", "client.id", ""));
    KafkaSinkBuilder<Element> sink =
        KafkaSink.<Element>builder()
            .setKafkaProducerConfig(properties(settings))
            .setRecordSerializer(new TopicEncoder(routes, table));
    return transactions == null
        ? sink.setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE).build()
        : sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(transactions + "-" + table)
            .build();
  }

  private static Properties properties(Map<String, Object> settings) {
    Properties properties = new Properties();
    settings.forEach(
        (name, value) ->
            properties.setProperty(name, value.equals(List.of()) ? "" : value.toString()));
    return properties;
  }
}
