package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Databases;
import dev.tidemark.testkit.LocalRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The recipes that need a live input. {@link ManualIT} runs the others as they stand. */
class RecipesIT extends KafkaTest {
  /** Copies a recipe into the test's folder, and returns its page. */
  private ManualPage copyRecipe(String name, UnaryOperator<String> adapt) throws IOException {
    Path copy = Files.createDirectories(folder.resolve("examples").resolve(name));
    try (Stream<Path> files = Files.list(Path.of("..", "examples", name))) {
      for (Path file : files.toList()) {
        Files.writeString(copy.resolve(file.getFileName()), adapt.apply(Files.readString(file)));
      }
    }
    return ManualPage.read("examples/" + name + "/README.md");
  }

  private static String arguments(ManualPage page, int block) {
    return page.blocks("sh").get(block).strip().replace("./tidemark ", "");
  }

  private void stop(Process job) throws Exception {
    job.destroy();
    assertThat(job.waitFor()).as(err()).isZero();
  }

  @Test
  void aRotatedWebLogGivesTheResultsOfTheWholeLog() throws Exception {
    String follow = arguments(copyRecipe("web-errors", UnaryOperator.identity()), 0);
    List<String> expected = run("run --job examples/web-errors/errors.sql").out().lines().toList();
    Path log = folder.resolve("examples/web-errors/access.log");
    List<String> lines = Files.readAllLines(log);
    Path results = folder.resolve("errors.csv");

    Files.write(log, lines.subList(0, 50));
    Process job = start(follow);
    Tidemark.await(job, () -> Files.exists(results) && Files.readAllLines(results).size() > 1);
    stop(job);
    Files.write(log, lines.subList(50, 90), StandardOpenOption.APPEND);
    Files.move(log, log.resolveSibling("access.log.1"));
    Files.write(log, lines.subList(90, lines.size()));
    Files.writeString(
        log, lines.get(0).replace("10:00:00", "10:05:00") + "\n", StandardOpenOption.APPEND);
    job = start(follow);
    Tidemark.await(job, () -> Files.readAllLines(results).size() == expected.size());
    stop(job);

    assertThat(Files.readAllLines(results)).isEqualTo(expected);
  }

  @Test
  void anAvroTopicReachesPostgresThroughAKillAndAChange() throws Exception {
    String database = Databases.create(Databases.Kind.POSTGRES, folder);
    createTopic(1);
    try (LocalRegistry registry = new LocalRegistry(Path.of("target", "registry"))) {
      String registryUrl = registry.url();
      ManualPage page =
          copyRecipe(
              "avro-to-postgres",
              text ->
                  text.replace("kafka://localhost:9092/orders", address)
                      .replace("http://localhost:8081", registryUrl)
                      .replace("jdbc:postgresql://localhost:5432/shop?user=tidemark", database));
      String schema = Files.readString(folder.resolve("examples/avro-to-postgres/order.avsc"));
      int schemaId =
          registry.register(
              "orders-value", new JsonMapper().writeValueAsString(Map.of("schema", schema)));

      sendOrders(schemaId, 5, 20, 75);
      Process job = start(arguments(page, 0));
      awaitSales(job, database, 1);
      job.destroyForcibly().waitFor();

      sendOrders(schemaId, 80, 135);
      job = start(arguments(page, 0));
      awaitSales(job, database, 2);
      stop(job);

      Databases.execute(database, page.blocks("sql").get(0));
      sendOrders(schemaId, 140, 185, 190, 300);
      job = start(arguments(page, 1));
      awaitSales(job, database, 4);
      stop(job);
    }

    assertThat(
            Databases.rows(
                database, "SELECT count, sum_cents, max_cents FROM sales ORDER BY window_start"))
        .containsExactly("[2, 25, null]", "[2, 155, null]", "[2, 275, null]", "[2, 375, 190]");
  }

  private void awaitSales(Process job, String database, int rows) throws Exception {
    Tidemark.await(
        job,
        () ->
            !Databases.rows(database, "SELECT 1 FROM pg_tables WHERE tablename = 'sales'").isEmpty()
                && Databases.rows(database, "SELECT 1 FROM sales").size() == rows);
    assertThat(job.isAlive()).as(err()).isTrue();
  }

  /** Each order costs as many cents as it is seconds after the epoch. */
  private void sendOrders(int schemaId, int... seconds) throws Exception {
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka.servers()),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      for (int second : seconds) {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.writeBytes(ByteBuffer.allocate(5).putInt(1, schemaId).array());
        BinaryEncoder order = EncoderFactory.get().directBinaryEncoder(value, null);
        order.writeLong(1000L * second);
        order.writeString("lyon");
        order.writeLong(second);
        producer.send(new ProducerRecord<>(topic, value.toByteArray())).get();
      }
    }
  }
}
