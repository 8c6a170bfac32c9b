package dev.tidemark.examples;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.Aggregate;
import dev.tidemark.engine.Pipeline;
import dev.tidemark.job.Windows;
import dev.tidemark.kafka.KafkaFeed;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Windows over a topic that is read by a consumer of your own, in a consumer group. */
public final class ConsumerLoopExample {
  private ConsumerLoopExample() {}

  record Click(long millis, String page) {
    static Click parse(ConsumerRecord<String, String> record) {
      return new Click(record.timestamp(), record.value());
    }
  }

  /** Takes the servers, the topic, and the number of records after which to stop. */
  public static void main(String[] args) {
    Properties properties = new Properties();
    properties.put("bootstrap.servers", args[0]);
    properties.put("group.id", "click-counts");
    properties.put("auto.offset.reset", "earliest");
    Pipeline<Click> pipeline =
        Pipeline.builder(Click::millis)
            .watermarks(WatermarkStrategy.bounded(Duration.ofSeconds(5)))
            .live(MonotonicClock.INSTANCE)
            .idleTimeout(Duration.ofMinutes(1))
            .window(Windows.tumbling(Duration.ofHours(1)))
            .keyBy(Click::page)
            .aggregate(Aggregate.count(), System.out::println);

    try (KafkaConsumer<String, String> consumer =
            new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
        KafkaFeed<String, String, Click> feed =
            KafkaFeed.of(consumer, properties, Click::parse, pipeline)) {
      consumer.subscribe(List.of(args[1]), feed);
      while (pipeline.ledger().read() < Long.parseLong(args[2])) {
        feed.poll(Duration.ofMillis(100));
        pipeline.tick();
      }
    }
    System.out.println(pipeline.finish());
  }
}
