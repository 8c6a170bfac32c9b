package dev.tidemark.flink.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.InProcess;
import dev.tidemark.cli.terminal.Interrupts;
import dev.tidemark.cli.terminal.StopSignal;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys, headers, arrays of events, tombstones and Debezium's changes, through a real broker. */
class RecordPartsTest extends BrokerTest {
  private static final String EMBEDDED = "--runner embedded";
  private static final String FLINK = "--runner flink --parallelism 2";

  /** The records are dated 1970, so the broker must not remove them for their age. */
  private static final Map<String, String> KEPT = Map.of("retention.ms", "-1");

  /** Its texts have ' for ", and it has a header for each via. */
  private record Sent(
      long seconds, @Nullable String key, @Nullable String value, List<String> via) {
    Sent(long seconds, @Nullable String key, @Nullable String value, String... via) {
      this(seconds, key, value, List.of(via));
    }

    ProducerRecord<String, String> to(String topic) {
      ProducerRecord<String, String> record =
          new ProducerRecord<>(topic, 0, 1000 * seconds, json(key), json(value));
      via.forEach(each -> record.headers().add("via", each.getBytes(UTF_8)));
      return record;
    }
  }

  private static @Nullable String json(@Nullable String text) {
    return text == null ? null : text.replace('\'', '"');
  }

  private static String topicOf(Sent... records) throws Exception {
    String topic = createTopic(1, KEPT);
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      for (Sent record : records) {
        producer.send(record.to(topic)).get();
      }
    }
    return topic;
  }

  private static String on(String connector, String topic) {
    return "'connector' = '%s', 'topic' = '%s', 'properties.bootstrap.servers' = '%s'"
        .formatted(connector, topic, kafka.servers());
  }

  private InProcess run(String input, String options) {
    return InProcess.run(
        Stream.concat(
                Stream.of("run", input, "--until-end", "--out=" + folder.resolve("out.csv")),
                Stream.of(options.split(" ", -1)))
            .toArray(String[]::new));
  }

  private InProcess script(String text, String options) throws Exception {
    return run("--job=" + Files.writeString(folder.resolve("job.sql"), text), options);
  }

  private List<String> rows(InProcess run) throws Exception {
    assertThat(run.status()).as(run.err()).isZero();
    return Files.readString(folder.resolve("out.csv"))
        .lines()
        .skip(1)
        .map(line -> line.replace("1970-01-01T00:", ""))
        .toList();
  }

  @Test
  void aRecordsOwnPartsAreColumns() throws Exception {
    String topic =
        topicOf(
            new Sent(1, "{'shop':{'id':7}}", "{'amount':1}", "web", "app"),
            new Sent(2, "{'shop':{'id':7}}", "{'amount':2}", "app"),
            new Sent(3, null, "{'amount':4}"),
            new Sent(4, "plain", "{'amount':8}"));
    String options = "--delay 0 --window tumbling:1m --key record:key.shop.id,record:header.via";

    InProcess withValues = run(addressOf(topic), options + " --agg sum:amount,max:record:offset");

    assertThat(rows(withValues)).containsExactly("00:00Z,01:00Z,,,4,2", "00:00Z,01:00Z,7,app,3,1");
    assertThat(withValues.err()).contains("offset 3: its key is not JSON");
    InProcess alone = run(addressOf(topic), options + ",record:partition --agg max:record:offset");
    assertThat(rows(alone)).containsExactly("00:00Z,01:00Z,,,0,2", "00:00Z,01:00Z,7,app,0,1");
  }

  @Test
  void aTableReadsItsKeyAndItsHeaders() throws Exception {
    String topic =
        topicOf(
            new Sent(1, "{'id':7,'day':'2024-05-01'}", "lyon,2", "web"),
            new Sent(2, null, "nice,3"),
            new Sent(3, "{'id':'x'}", "pau,4"));

    InProcess run =
        script(
            """
            CREATE TABLE t (k_id INT, city STRING, k_day DATE, id INT,
              h MAP<STRING, BYTES> METADATA FROM 'headers', kind STRING METADATA FROM 'timestamp-type')
            WITH (%s, 'value.format' = 'csv', 'key.format' = 'json', 'key.fields' = 'k_id;k_day',
              'key.fields-prefix' = 'k_', 'value.fields-include' = 'EXCEPT_KEY');
            SELECT k_id, k_day, city, id, CAST(h['via'] AS STRING), kind FROM t;
            """
                .formatted(on("kafka", topic)),
            EMBEDDED);

    assertThat(rows(run))
        .containsExactly("7,2024-05-01,lyon,2,web,CreateTime", ",,nice,3,,CreateTime");
    assertThat(run.err()).contains("offset 2: in its key, 'x' in column 'id' does not fit");
  }

  @ParameterizedTest
  @ValueSource(strings = {EMBEDDED, FLINK})
  void eachItemOfAnArrayIsARow(String runner) throws Exception {
    String topic =
        topicOf(
            new Sent(1, "a", "{'pages':[]}"),
            new Sent(1, "a", "{'pages':[{'hits':[{'n':1},{'n':2}]},{'hits':[{'n':4},5]}]}"),
            new Sent(2, "a", "{'pages':[{'hits':[{'n':100}]},{'misses':[]}]}"),
            new Sent(3, "b", "{'pages':[{'hits':[{'n':8}]}]}"));

    InProcess run =
        run(
            addressOf(topic),
            "--records pages[].hits --delay 0 --window tumbling:1m --key record:key --agg sum:n "
                + runner);

    assertThat(rows(run)).containsExactlyInAnyOrder("00:00Z,01:00Z,a,7", "00:00Z,01:00Z,b,8");
    assertThat(run.err()).contains("4 counted", "2 malformed", "has no array at 'pages[].hits'");
  }

  @Test
  void aValueThatIsAnArrayNeedsNoPath() throws Exception {
    String topic = topicOf(new Sent(1, null, " [{'n':1},\n{'n':2}]"), new Sent(2, null, "{'n':4}"));

    assertThat(rows(run(addressOf(topic), "--delay 0 --window tumbling:1m --agg count,sum:n")))
        .containsExactly("00:00Z,01:00Z,3,7");
    InProcess wrongPath = run(addressOf(topic), "--delay 0 --window tumbling:1m --records hits");
    assertThat(wrongPath.status()).isEqualTo(2);
    assertThat(wrongPath.err()).contains("--records finds no events", "no array at 'hits'");
  }

  private static final String JOIN =
      """
      CREATE TABLE orders (currency STRING, placed TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
        WATERMARK FOR placed AS placed) WITH (%s, 'format' = 'json');
      CREATE TABLE rates (currency STRING, rate DECIMAL(6, 2) NOT NULL, %s,
        PRIMARY KEY (currency) NOT ENFORCED, WATERMARK FOR since AS since) WITH (%s);
      SELECT placed, rate FROM orders LEFT JOIN rates FOR SYSTEM_TIME AS OF placed
        ON orders.currency = rates.currency;
      """;

  /** The rate is set at 10 s, changed at 20 s, deleted at 30 s and set again at 40 s. */
  private void assertJoinsVersions(String since, String rates, String runner) throws Exception {
    String orders =
        topicOf(
            Stream.of(5, 15, 25, 35, 45)
                .map(seconds -> new Sent(seconds, null, "{'currency':'EUR'}"))
                .toArray(Sent[]::new));

    InProcess run = script(JOIN.formatted(on("kafka", orders), since, rates), runner);

    assertThat(rows(run))
        .containsExactlyInAnyOrder(
            "00:05Z,", "00:15Z,1.10", "00:25Z,1.20", "00:35Z,", "00:45Z,1.40");
    assertThat(run.err()).doesNotContain("warning");
  }

  @ParameterizedTest
  @ValueSource(strings = {EMBEDDED, FLINK})
  void aTombstoneEndsAVersionWhoseTimeIsInItsValue(String runner) throws Exception {
    String rates =
        topicOf(
            new Sent(9000, "USD", null),
            new Sent(9010, "EUR", "{'rate':1.1,'since':'1970-01-01T00:00:10Z'}"),
            new Sent(9020, "EUR", "{'rate':1.2,'since':'1970-01-01T00:00:20Z'}"),
            new Sent(9030, "EUR", null),
            new Sent(9040, "EUR", "{'rate':1.4,'since':'1970-01-01T00:00:40Z'}"));

    assertJoinsVersions(
        "since TIMESTAMP_LTZ(3)",
        on("upsert-kafka", rates)
            + ", 'key.format' = 'raw', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY'",
        runner);
  }

  @Test
  void aTombstoneEndsAVersionAtItsTimestamp() throws Exception {
    String key = "{'currency':'EUR'}";
    String rates =
        topicOf(
            new Sent(10, key, "EUR,1.1"),
            new Sent(20, key, "EUR,1.2"),
            new Sent(30, key, null),
            new Sent(40, key, "EUR,1.4"));

    assertJoinsVersions(
        "since TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'",
        on("upsert-kafka", rates) + ", 'key.format' = 'json', 'value.format' = 'csv'",
        EMBEDDED);
  }

  private static Sent change(String op, int seconds, String base64Rate) {
    return new Sent(
        1,
        "EUR",
        "{'%s':{'currency':'EUR','rate':'%s'},'op':'%s','source':{'ts_ms':%d}}"
            .formatted(op.equals("d") ? "before" : "after", base64Rate, op, 1000 * seconds));
  }

  @Test
  void debeziumsChangesAreVersions() throws Exception {
    String rates =
        topicOf(
            change("r", 10, "bg=="),
            change("u", 20, "eA=="),
            change("d", 30, "eA=="),
            new Sent(1, "EUR", null),
            change("c", 40, "AIw="));

    assertJoinsVersions(
        "since TIMESTAMP_LTZ(3) METADATA FROM 'value.source.timestamp' VIRTUAL",
        on("kafka", rates) + ", 'value.format' = 'debezium-json'",
        EMBEDDED);
  }

  /** Each as KEY=VALUE, with ' for ". */
  private static List<String> committedRecords(String topic) {
    return kafka.committedRecords(topic).stream()
        .map(each -> (each.key() + "=" + each.value()).replace('"', '\''))
        .toList();
  }

  @Test
  void aTableWritesItsKey() throws Exception {
    String in = topicOf(new Sent(1, null, "7,lyon,2"));
    String out = createTopic(1, KEPT);

    InProcess run =
        script(
            """
            CREATE TABLE a (id INT, city STRING, n INT) WITH (%s, 'format' = 'csv');
            CREATE TABLE b (k_id INT, n INT, k_city STRING) WITH (%s, 'value.format' = 'json',
              'key.format' = 'json', 'key.fields' = 'k_city;k_id', 'key.fields-prefix' = 'k_',
              'value.fields-include' = 'EXCEPT_KEY');
            INSERT INTO b SELECT id, n, city FROM a;
            """
                .formatted(on("kafka", in), on("kafka", out)),
            EMBEDDED);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(committedRecords(out)).containsExactly("{'city':'lyon','id':7}={'n':2}");
  }

  @ParameterizedTest
  @ValueSource(strings = {EMBEDDED, FLINK})
  void aRowThatLeavesTheResultsGetsOneTombstoneAcrossAStop(String runner) throws Exception {
    String in = topicOf(new Sent(1, null, "ann,1"), new Sent(2, null, "bob,2"));
    String best = createTopic(1, KEPT);
    String totals = createTopic(1, KEPT);
    String upserts =
        "PRIMARY KEY (name) NOT ENFORCED) WITH ('key.format' = 'raw', 'value.format' = 'csv'";
    Files.writeString(
        folder.resolve("job.sql"),
        """
        CREATE TABLE scores (name STRING, score INT) WITH (%s, 'format' = 'csv');
        CREATE TABLE best (name STRING, score INT, %2$s, %3$s);
        CREATE TABLE totals (name STRING, score INT, %2$s, %4$s);
        INSERT INTO best SELECT name, score FROM
          (SELECT *, ROW_NUMBER() OVER (ORDER BY score DESC) AS place FROM scores) WHERE place <= 1;
        INSERT INTO totals SELECT name, SUM(score) FROM scores GROUP BY name;
        """
            .formatted(
                on("kafka", in), upserts, on("upsert-kafka", best), on("upsert-kafka", totals)));

    runUntil(runner, best, 3);
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      producer.send(new Sent(3, null, "ann,5").to(in)).get();
    }
    runUntil(runner, best, 5);

    assertThat(committedRecords(best))
        .containsExactly("ann=ann,1", "ann=null", "bob=bob,2", "bob=null", "ann=ann,5");
    assertThat(committedRecords(totals))
        .containsExactlyInAnyOrder("ann=ann,1", "bob=bob,2", "ann=ann,6")
        .endsWith("ann=ann,6");
  }

  /** Runs the script live and with checkpoints, until the topic has that many records. */
  private void runUntil(String runner, String topic, int records) throws Exception {
    StopSignal stop = new StopSignal();
    String[] command =
        "run --job %1$s/job.sql --checkpoint %1$s/state --checkpoint-every 300ms %2$s"
            .formatted(folder, runner)
            .split(" ", -1);
    CompletableFuture<InProcess> run =
        CompletableFuture.supplyAsync(() -> InProcess.run(stop, command));
    while (!run.isDone() && committedRecords(topic).size() < records) {
      Thread.sleep(100);
    }
    Interrupts.send(stop);
    assertThat(run.get().status()).as(run.get().err()).isZero();
  }
}
