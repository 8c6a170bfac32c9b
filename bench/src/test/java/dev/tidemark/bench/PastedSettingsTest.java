package dev.tidemark.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The settings that tune prints, pasted as they stand into real Flink and Kafka Streams. */
@Timeout(300)
@Tag("extended")
class PastedSettingsTest {
  private static final long START = 1_700_000_040_000L;
  private static final int ROWS = 2000;
  private static final int ALLOWED = ROWS / 100;
  private static final Configuration ON_LOOPBACK =
      Configuration.fromMap(
          Map.of(
              "parallelism.default", "1",
              "table.local-time-zone", "UTC",
              "rest.bind-address", "127.0.0.1",
              "rest.address", "127.0.0.1",
              "rest.bind-port", "0",
              "jobmanager.bind-host", "127.0.0.1",
              "taskmanager.bind-host", "127.0.0.1",
              "taskmanager.host", "127.0.0.1"));

  /** One way to hold the event time: in JSON, in a table's columns and in a Flink row. */
  record TimeForm(
      String column,
      LongFunction<String> json,
      String sqlColumns,
      TypeInformation<Row> type,
      LongFunction<Object> field) {
    @Override
    public String toString() {
      return column;
    }
  }

  static Stream<TimeForm> timeForms() {
    TypeInformation<Row> micros = Types.ROW_NAMED(new String[] {"at"}, Types.LONG);
    TypeInformation<Row> instant = Types.ROW_NAMED(new String[] {"at"}, Types.INSTANT);
    return Stream.of(
        new TimeForm(
            "time",
            millis -> "{\"time\":\"" + Instant.ofEpochMilli(millis) + "\"}",
            "`time` TIMESTAMP_LTZ(3)",
            Types.ROW_NAMED(new String[] {"time"}, Types.INSTANT),
            Instant::ofEpochMilli),
        new TimeForm(
            "id.ts",
            millis ->
                "{\"id.ts\":"
                    + millis / 1000
                    + "."
                    + Long.toString(1000 + millis % 1000).substring(1)
                    + "}",
            "`id.ts` DECIMAL(16, 3)",
            Types.ROW_NAMED(new String[] {"id.ts"}, Types.DOUBLE),
            millis -> (double) millis / 1000),
        new TimeForm(
            "meta.at",
            millis -> "{\"meta\":{\"at\":\"" + Instant.ofEpochMilli(millis) + "\"}}",
            "meta ROW<`at` TIMESTAMP_LTZ(3)>",
            Types.ROW_NAMED(new String[] {"meta"}, instant),
            millis -> Row.of(Instant.ofEpochMilli(millis))),
        new TimeForm(
            "hops[0].at",
            millis -> "{\"hops\":[{\"at\":" + millis + "000}]}",
            "hops ARRAY<ROW<`at` BIGINT>>",
            Types.ROW_NAMED(new String[] {"hops"}, Types.OBJECT_ARRAY(micros)),
            millis -> new Row[] {Row.of(1000 * millis)}));
  }

  @TempDir Path folder;
  private final List<Long> times = new ArrayList<>();

  /** Rows a second apart that are minutes in transit, tuned by the program itself. */
  private JsonNode tune(TimeForm form, String... options) throws Exception {
    Random dice = new Random(1);
    for (long row = 0; row < ROWS; row++) {
      times.add(START + 1000 * row - (long) (dice.nextExponential() * 60_000));
    }
    Path input =
        Files.write(folder.resolve("in.jsonl"), times.stream().map(form.json()::apply).toList());
    Path summary = folder.resolve("summary.json");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.tidemark.cli.Main",
                "tune",
                input.toString(),
                "--time=" + form.column(),
                "--summary=" + summary));
    command.addAll(List.of(options));
    Path printed = folder.resolve("printed");
    int status =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(printed.toFile())
            .start()
            .waitFor();
    assertThat(status).as(Files.readString(printed)).isZero();
    return new JsonMapper().readTree(summary);
  }

  /** Compiles the expression beside the tests' own classes, where a local cluster finds it too. */
  private Object evaluate(String expression) throws Exception {
    String name = "Pasted" + UUID.randomUUID().toString().replace("-", "");
    Path source =
        Files.writeString(
            folder.resolve(name + ".java"),
            """
            import java.time.*;
            import org.apache.flink.api.common.eventtime.WatermarkStrategy;
            import org.apache.flink.types.Row;
            import org.apache.kafka.streams.kstream.*;

            public class %s implements java.util.function.Supplier<Object> {
              public Object get() {
                return
            %s;
              }
            }
            """
                .formatted(name, expression));
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-d", "target/test-classes", source.toString());
    assertThat(status).as(expression).isZero();
    return Class.forName(name).asSubclass(Supplier.class).getConstructor().newInstance().get();
  }

  /** The worst case, which tune assumes: a watermark after every row, and not only by a timer. */
  private record AfterEveryRow(WatermarkGenerator<Row> pasted) implements WatermarkGenerator<Row> {
    @Override
    public void onEvent(Row row, long time, WatermarkOutput output) {
      pasted.onEvent(row, time, output);
      pasted.onPeriodicEmit(output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  @ParameterizedTest
  @MethodSource("timeForms")
  @SuppressWarnings("unchecked")
  void flinkLosesWhatTuneSays(TimeForm form) throws Exception {
    JsonNode advice = tune(form, "--window=tumbling:1m");
    WatermarkStrategy<Row> pasted =
        (WatermarkStrategy<Row>)
            evaluate(advice.get("settings").get("Flink DataStream").asString());
    WatermarkStrategy<Row> eager =
        WatermarkStrategy.<Row>forGenerator(
                context -> new AfterEveryRow(pasted.createWatermarkGenerator(context)))
            .withTimestampAssigner(pasted);

    List<Long> counts =
        StreamExecutionEnvironment.createLocalEnvironment(ON_LOOPBACK)
            .fromData(
                times.stream().map(time -> Row.of(form.field().apply(time))).toList(), form.type())
            .assignTimestampsAndWatermarks(eager)
            .map(row -> 1L, Types.LONG)
            .windowAll(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
            .reduce(Long::sum)
            .executeAndCollect(ROWS);

    assertThat(ROWS - counts.stream().mapToLong(Long::longValue).sum())
        .isEqualTo(advice.get("lost").asLong())
        .isBetween(1L, (long) ALLOWED);
  }

  @ParameterizedTest
  @MethodSource("timeForms")
  void flinkSqlTakesTheClauseAndKeepsToTheBudget(TimeForm form) throws Exception {
    JsonNode advice = tune(form, "--window=tumbling:1m", "--lateness=30s");
    String clause = advice.get("settings").get("Flink SQL").asString();
    String column = clause.replaceAll("(?s).*WATERMARK FOR (`.*?`).*", "$1");
    TableEnvironment tables = TableEnvironment.create(ON_LOOPBACK);
    tables.executeSql(
        "CREATE TABLE events (%s,\n%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601')"
            .formatted(form.sqlColumns(), clause, folder.resolve("in.jsonl").toUri()));

    Map<String, Long> counts = new HashMap<>();
    try (CloseableIterator<Row> windows =
        tables
            .executeSql(
                "SELECT CAST(window_start AS STRING), COUNT(*) FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(%s), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end"
                    .formatted(column))
            .collect()) {
      windows.forEachRemaining(window -> counts.put(window.getFieldAs(0), window.getFieldAs(1)));
    }

    assertThat(counts).containsKey("2023-11-14 22:14:00.000");
    assertThat(ROWS - counts.values().stream().mapToLong(Long::longValue).sum())
        .isBetween(0L, advice.get("lost").asLong());
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling:1m", "sliding:90s/1m", "session:2s"})
  void kafkaStreamsKeepsToTheBudgetWithoutAllowedLateness(String windows) throws Exception {
    JsonNode advice =
        tune(timeForms().findFirst().orElseThrow(), "--window=" + windows, "--lateness=30s");
    Object pasted = evaluate(advice.get("settings").get("Kafka Streams").asString());
    StreamsBuilder streams = new StreamsBuilder();
    KGroupedStream<String, String> grouped =
        streams.stream("in", Consumed.with(Serdes.String(), Serdes.String())).groupByKey();
    List<Long> updates = new ArrayList<>();
    (pasted instanceof TimeWindows fixed
            ? grouped.windowedBy(fixed).count()
            : grouped.windowedBy((SessionWindows) pasted).count())
        .toStream()
        .foreach((window, count) -> updates.add(count));
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "state.dir",
            folder.resolve("state").toString(),
            "dsl.store.suppliers.class",
            "org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$InMemoryDslStoreSuppliers",
            "statestore.cache.max.bytes",
            "0"));

    int lost = 0;
    try (TopologyTestDriver driver = new TopologyTestDriver(streams.build(), settings)) {
      TestInputTopic<String, String> input =
          driver.createInputTopic("in", new StringSerializer(), new StringSerializer());
      for (long time : times) {
        updates.clear();
        input.pipeInput("key", "", time);
        lost += updates.isEmpty() ? 1 : 0;
      }
    }

    assertThat(lost).isBetween(pasted instanceof TimeWindows ? ALLOWED / 2 : 0, ALLOWED);
  }
}
