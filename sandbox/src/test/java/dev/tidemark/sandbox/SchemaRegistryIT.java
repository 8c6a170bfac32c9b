package dev.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.FreePort;
import dev.tidemark.testkit.LocalRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Values as Confluent's serializers wrote them, through a real broker and a real registry. */
class SchemaRegistryIT extends KafkaTest {
  private static final JsonNode ORDERS = Tidemark.json(Path.of("src/test/resources/registry.json"));
  private static final String JOB = " --until-end " + ORDERS.get("args").asString();
  private static final JsonMapper JSON = new JsonMapper();

  /** The registry's id for each of those in the values. */
  private static final Map<Integer, Integer> IDS = new HashMap<>();

  private static LocalRegistry registry;
  private static String withRegistry;
  private static KafkaProducer<byte[], byte[]> bytes;

  @BeforeAll
  static void startRegistry() throws Exception {
    registry = new LocalRegistry(Path.of("target", "registry"));
    bytes =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka.servers()),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    withRegistry = " --schema-registry " + registry.url();
    for (Map.Entry<String, JsonNode> schema : ORDERS.get("schemas").properties()) {
      String subject = "orders-" + schema.getValue().path("schemaType").asString("AVRO");
      IDS.put(
          Integer.parseInt(schema.getKey()),
          registry.register(subject, schema.getValue().toString()));
    }
  }

  @AfterAll
  static void stopRegistry() {
    bytes.close();
    registry.close();
  }

  private static List<byte[]> orders(String format) {
    List<byte[]> values = new ArrayList<>();
    for (JsonNode encoded : ORDERS.get("topics").get(format)) {
      byte[] value = Base64.getDecoder().decode(encoded.asString());
      ByteBuffer.wrap(value).putInt(1, IDS.get(ByteBuffer.wrap(value).getInt(1)));
      values.add(value);
    }
    return values;
  }

  /** The three formats in turns, and the two versions of the Avro schema. */
  private static List<byte[]> mixedOrders() {
    List<byte[]> values = orders("avro");
    for (int at = 1; at + 1 < values.size(); at += 3) {
      values.set(at, orders("protobuf").get(at));
      values.set(at + 1, orders("json").get(at + 1));
    }
    return values;
  }

  private static byte[] framed(int id, String hex) {
    return HexFormat.of().parseHex("00" + HexFormat.of().toHexDigits(id) + hex);
  }

  private void fill(List<byte[]> values) throws Exception {
    createTopic(1);
    append(values);
  }

  private void append(List<byte[]> values) throws Exception {
    for (byte[] value : values) {
      bytes.send(new ProducerRecord<>(topic, value)).get();
    }
  }

  private static void assertHasTheWindows(String csv) {
    List<String> expected = new ArrayList<>();
    for (JsonNode window : ORDERS.get("windows")) {
      String[] cells = window.asString().split(",", 3);
      expected.add(
          "%s,%s,%s"
              .formatted(
                  Instant.ofEpochMilli(Long.parseLong(cells[0])),
                  Instant.ofEpochMilli(Long.parseLong(cells[1])),
                  cells[2]));
    }
    assertThat(csv.lines().skip(1)).containsExactlyInAnyOrderElementsOf(expected);
  }

  private String succeed(String arguments) throws Exception {
    Tidemark.Ended ended = run(arguments);
    assertThat(ended.status()).as(ended.err()).isZero();
    return ended.out();
  }

  @Test
  void eachFormatGivesTheWindows() throws Exception {
    for (String format : List.of("protobuf", "json", "avro")) {
      fill(orders(format));
      assertHasTheWindows(succeed("run " + address + JOB + withRegistry));
    }

    assertThat(run("run " + address + JOB).err()).contains("--schema-registry URL");
    assertThat(run("run " + address + JOB + withRegistry + "/wrong").err())
        .contains("HTTP 404", "check its address");
  }

  @Test
  void tuneAndWatchReadThemAndPrintNoPassword() throws Exception {
    fill(orders("avro"));
    String options = " --time placed" + withRegistry.replace("://", "://reader:hunter2@");

    assertThat(succeed("tune " + address + " --window tumbling:1m" + options) + err())
        .contains("24 rows")
        .doesNotContain("hunter2");
    assertThat(
            listen("watch " + address + " --start earliest --delay 10s" + options)
                .await("/read", "24")
                .toString())
        .doesNotContain("hunter2");
  }

  @Test
  @Tag("extended")
  void onFlinkEachValueIsReadByItsOwnSchemaAndAnUnknownIdIsSetAside() throws Exception {
    fill(mixedOrders());
    append(List.of(framed(999_999, "0102")));
    String options =
        " --time-format epoch-ms --out out.csv --side-output side.jsonl --checkpoint state";

    succeed(
        "run "
            + address
            + JOB
            + options
            + " --runner flink"
            + withRegistry.replace("://", "://reader:hunter2@"));

    assertHasTheWindows(Files.readString(folder.resolve("out.csv")));
    assertThat(folder.resolve("side.jsonl"))
        .content()
        .contains("schema with id 999999", "AAAPQj8BAg==");
    assertNoFileHas("hunter2");
  }

  @Test
  void aRegistryThatIsDownStopsTheRunWhichThenResumesWithNothingSetAside() throws Exception {
    fill(orders("avro"));
    Files.writeString(
        folder.resolve("client.properties"),
        "schema.registry.default.api.timeout.ms=300\nbasic.auth.user.info=reader:hunter2\n");
    String command =
        "run "
            + address
            + JOB
            + " --kafka-config client.properties --out out.csv --side-output side.jsonl --checkpoint state";

    Tidemark.Ended down = run(command + " --schema-registry http://127.0.0.1:" + FreePort.find());
    succeed(command + withRegistry);

    assertThat(down.status()).isEqualTo(1);
    assertThat(down.err()).contains("trying again", "cannot be reached");
    assertHasTheWindows(Files.readString(folder.resolve("out.csv")));
    assertThat(folder.resolve("side.jsonl")).isEmptyFile();
    Files.delete(folder.resolve("client.properties"));
    assertNoFileHas("hunter2");
  }

  private void assertNoFileHas(String secret) throws Exception {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8).contains(secret))
            .as("%s has the secret", file)
            .isFalse();
      }
    }
  }

  @Test
  void sqlReadsThemByTheirOwnTypesOrByDeclaredOnes() throws Exception {
    fill(mixedOrders());
    String query =
        "SELECT `at`.shop, channel, placed, amount FROM input WHERE channel = 'TILL' AND amount < 3";
    assertThat(
            succeed(
                "run "
                    + address
                    + " --until-end --time placed --time-format epoch-ms --delay 10s --sql "
                    + query.replace(' ', '\t')
                    + withRegistry))
        .contains("lyon,TILL,2024-05-29T16:29:25.500Z,2.17");

    fill(orders("avro"));
    Files.writeString(
        folder.resolve("declared.sql"),
        """
        CREATE TABLE orders (
          placed TIMESTAMP_LTZ(3), `at` ROW<shop STRING>, amount DECIMAL(8, 2), channel STRING,
          WATERMARK FOR placed AS placed - INTERVAL '10' SECOND
        ) WITH (
          'connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',
          'format' = 'avro-confluent', 'avro-confluent.url' = '%s');
        SELECT `at`.shop, COUNT(*), COUNT(channel), SUM(amount)
        FROM TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' HOUR)
        GROUP BY window_start, window_end, `at`.shop;
        """
            .formatted(topic, kafka.servers(), registry.url()));
    assertThat(succeed("run --job declared.sql").lines()).contains("lyon,8,4,146.68");
  }

  @Test
  void aTableWithoutARegistryIsReadByItsColumnsOrByAFile() throws Exception {
    // In Avro: a long of 7, and the string "a" as the second branch of a union.
    fill(List.of(HexFormat.of().parseHex("0e020261")));
    String avroTopic = topic;
    fill(List.of(HexFormat.of().parseHex("0809120162")));
    Files.writeString(
        folder.resolve("event.proto"),
        "syntax = 'proto3'; message Other {} message Event { int64 n = 1; string s = 2; }");
    String table =
        """
        CREATE TABLE %s (n BIGINT NOT NULL, s STRING) WITH (
          'connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset', %s);
        """;
    Files.writeString(
        folder.resolve("job.sql"),
        table.formatted("a", avroTopic, kafka.servers(), "'format' = 'avro'")
            + table.formatted(
                "p",
                topic,
                kafka.servers(),
                "'format' = 'protobuf', 'protobuf.message-class-name' = 'com.example.Protos$Event',"
                    + " 'tidemark.schema' = 'event.proto'")
            + "SELECT * FROM a UNION ALL SELECT * FROM p;");

    assertThat(succeed("run --job job.sql").lines()).containsExactlyInAnyOrder("n,s", "7,a", "9,b");
  }

  @Test
  void referencesAndFramedKeysAreFollowed() throws Exception {
    registry.register(
        "place",
        request(
            "PROTOBUF", "syntax = \"proto3\"; package geo; message Place { string shop = 1; }"));
    int visit =
        registry.register(
            "visit",
            request(
                "PROTOBUF",
                "syntax = \"proto3\"; import \"place.proto\"; message Visit { int64 t = 1; geo.Place at = 2; }",
                Map.of("name", "place.proto", "subject", "place", "version", 1)));
    int name = registry.register("visit-key", request("AVRO", "{\"type\":\"string\"}"));
    createTopic(1);
    bytes
        .send(
            new ProducerRecord<>(topic, framed(name, "04616c"), framed(visit, "00080512030a0178")))
        .get();

    assertThat(
            succeed(
                "run "
                    + address
                    + SECONDS
                    + " --until-end --key record:key,at.shop"
                    + withRegistry))
        .endsWith(",al,x,1\n");
  }

  @Test
  void windowsAreWrittenInAvroUnlessTheSubjectRefusesTheirSchema() throws Exception {
    createTopic(1);
    Files.writeString(folder.resolve("in.csv"), "t,shop.city,n\n1,lyon,0.1\n2,lyon,0.25\n");
    String write =
        "run in.csv" + SECONDS + " --key shop.city --agg count,sum:n --out-format avro --out ";

    succeed(write + address + withRegistry);

    String query = "SELECT window_start, shop_city, `count`, sum_n FROM input".replace(' ', '\t');
    assertThat(succeed("run " + address + " --until-end --sql " + query + withRegistry))
        .endsWith("1970-01-01T00:00:00Z,lyon,2,0.350000000000000000\n");
    assertThat(run(write + address).err()).contains("--schema-registry URL");

    createTopic(1);
    registry.register(topic + "-value", request("AVRO", "{\"type\":\"string\"}"));
    HttpRequest backward =
        HttpRequest.newBuilder(URI.create(registry.url() + "/config/" + topic + "-value"))
            .header("Content-Type", "application/json")
            .PUT(HttpRequest.BodyPublishers.ofString("{\"compatibility\":\"BACKWARD\"}"))
            .build();
    assertThat(
            HttpClient.newHttpClient()
                .send(backward, HttpResponse.BodyHandlers.discarding())
                .statusCode())
        .isEqualTo(200);
    Tidemark.Ended refused = run(write + address + withRegistry);
    assertThat(refused.status()).isOne();
    assertThat(refused.err())
        .contains("did not register the schema under", "HTTP 409", "compatible");
    TopicPartition only = new TopicPartition(topic, 0);
    assertThat(
            kafka
                .admin()
                .listOffsets(Map.of(only, OffsetSpec.latest()))
                .partitionResult(only)
                .get()
                .offset())
        .isZero();
  }

  @Test
  @Tag("extended")
  void everyTypeThatFlinksRunnerWritesInAKeyAndAValueIsReadBack() throws Exception {
    createTopic(1);
    String row =
        """
        {"id":7,"ok":true,"f":1.5,"d":-12.30,"b":"AQI=","day":"2024-05-01","clock":"10:00:07",\
        "wall":"2024-05-01T10:00:07","t":"2024-05-01T10:00:07Z","r":{"a":null,"s":"é"},\
        "items":[{"n":1},{"n":2}],"m":{"k":3}}
        """;
    Files.writeString(folder.resolve("in.jsonl"), row);
    String tables =
        """
        CREATE TABLE a (id BIGINT, ok BOOLEAN, f FLOAT, d DECIMAL(6, 2), b BYTES, `day` DATE, clock TIME,
          wall TIMESTAMP(3), t TIMESTAMP_LTZ(3), r ROW<a INT, s STRING>, items ARRAY<ROW<n INT>>, m MAP<STRING, INT>)
        WITH ('connector' = 'filesystem', 'path' = 'in.jsonl', 'format' = 'json');
        CREATE TABLE b WITH ('connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'key.format' = 'avro-confluent', 'key.fields' = 'id', 'key.avro-confluent.url' = '%3$s',
          'value.format' = 'avro-confluent', 'value.fields-include' = 'EXCEPT_KEY', 'value.avro-confluent.url' = '%3$s')
        LIKE a (EXCLUDING OPTIONS);
        """
            .formatted(topic, kafka.servers(), registry.url());
    Files.writeString(folder.resolve("write.sql"), tables + "INSERT INTO b SELECT * FROM a;");
    Files.writeString(folder.resolve("read.sql"), tables + "SELECT * FROM b;");

    succeed("run --job write.sql --runner flink --checkpoint state");

    assertThat(succeed("run --job read.sql --until-end --out-format jsonl")).isEqualTo(row);
    assertThat(
            succeed(
                "run "
                    + address
                    + " --until-end --delay 0 --window tumbling:1h --records items --key record:key.id --agg sum:n"
                    + withRegistry))
        .endsWith(",7,3\n");
  }

  @Test
  void debeziumsChangesAreReadFromAvro() throws Exception {
    int envelope =
        registry.register(
            "changes",
            request(
                "AVRO",
                """
                {"type":"record","name":"Envelope","fields":[
                 {"name":"before","type":["null",{"type":"record","name":"Value","fields":[
                  {"name":"price","type":{"type":"bytes","logicalType":"decimal","precision":6,"scale":2}}]}]},
                 {"name":"after","type":["null","Value"]},
                 {"name":"source","type":{"type":"record","name":"Source","fields":[{"name":"ts_ms","type":"long"}]}},
                 {"name":"op","type":"string"}]}
                """));
    // An insert and a delete of the price 12.50, and the delete's tombstone.
    fill(
        Arrays.asList(
            framed(envelope, "00020404e2020263"), framed(envelope, "020404e200040264"), null));

    assertThat(
            succeed(
                "run "
                    + address
                    + " --until-end --strict --format debezium-json --time debezium:time --delay 0 --window tumbling:1s --key op --agg sum:price"
                    + withRegistry))
        .contains(",c,12.5\n", ",d,12.5\n");
  }

  private static String request(String type, String schema, Map<?, ?>... references) {
    return JSON.writeValueAsString(
        Map.of("schemaType", type, "schema", schema, "references", references));
  }
}
