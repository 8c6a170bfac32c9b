package dev.tidemark.bench;

import dev.tidemark.testkit.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Times {@code ./tidemark} and its peers as whole processes, and checks that they agree. */
public final class ProcessBenchmark {
  private static final String COLUMNS = " --time event_ms --partition partition --key key";
  private static final String TUMBLING = "--window tumbling:10s --delay 5s";

  private ProcessBenchmark() {}

  /** Run from the project's root. Takes the name of a race, and optionally the number of rows. */
  public static void main(String[] args)
      throws IOException, InterruptedException, ExecutionException, SQLException {
    int rows = args.length > 1 ? Integer.parseInt(args[1]) : Workload.STANDARD_ROWS;
    switch (args.length > 0 ? args[0] : "windows") {
      case "windows" -> windows(rows);
      case "checkpoints" -> checkpoints(rows);
      case "kafka" -> kafka(rows);
      case "flink" -> flink(rows);
      case "flink-state" -> FlinkState.measure();
      case "load" -> LoadRace.run(rows / 10);
      case "shapes" -> shapes(rows);
      case "scale" -> scale(rows);
      case "start" -> start();
      case "join" -> join(rows / 10);
      default ->
          throw new IllegalArgumentException("there is no race " + args[0] + "; see bench/run");
    }
  }

  private static void windows(int rows) throws IOException, InterruptedException {
    Path csv = Workload.EPOCH_CSV.file(Race.FOLDER, rows);
    Race.run(
        rows + " rows",
        List.of(
            run("tumbling", csv, TUMBLING),
            run("sliding", csv, "--window sliding:60s/5s --delay 5s"),
            run("budget", csv, "--window tumbling:10s --budget 1%"),
            run("iso-times", Workload.ISO_CSV.file(Race.FOLDER, rows), TUMBLING),
            run("json-lines", Workload.JSON_LINES.file(Race.FOLDER, rows), TUMBLING),
            Race.tidemark(
                "tune", "tune " + csv + COLUMNS + " --arrival arrival_ms --window tumbling:10s"),
            Race.peer("duckdb", DuckDbQuery.class, csv, 2),
            Race.peer("flink-1", FlinkJob.class, csv, 1),
            Race.peer("flink-2", FlinkJob.class, csv, 2)),
        "duckdb",
        "iso-times",
        "json-lines",
        "flink-1",
        "flink-2");
  }

  private static void shapes(int rows) throws IOException, InterruptedException {
    beside("sessions", Workload.EPOCH_CSV.file(Race.FOLDER, rows), "session:500ms");
    beside("million-keys", Workload.MILLION_KEYS.file(Race.FOLDER, rows), "tumbling:10m");
    beside("1000-partitions", Workload.THOUSAND_PARTITIONS.file(Race.FOLDER, rows), "tumbling:10s");
  }

  private static void beside(String name, Path csv, String window)
      throws IOException, InterruptedException {
    List<Contender> contenders =
        new ArrayList<>(List.of(run(name, csv, "--window " + window + " --delay 5s")));
    for (String parallelism : List.of("1", "2")) {
      String peer = "flink-" + parallelism;
      contenders.add(
          Race.java(
              peer,
              FlinkJob.class,
              csv.toString(),
              Race.output(peer).toString(),
              parallelism,
              window));
    }
    Race.run(window, contenders, "flink-1", "flink-2");
  }

  private static void scale(int rows) throws IOException, InterruptedException {
    Race.run(
        rows + " rows",
        List.of(
            run("tumbling", Workload.EPOCH_CSV.file(Race.FOLDER, rows), TUMBLING),
            run("ten-times-longer", Workload.EPOCH_CSV.file(Race.FOLDER, 10 * rows), TUMBLING)));
  }

  private static void start() throws IOException, InterruptedException {
    Files.createDirectories(Race.FOLDER);
    List<String> hello = List.of(Race.JAVA, "-cp", "bench/target/classes", OneLine.class.getName());
    Race.run(
        "the example file",
        List.of(
            new Contender("one-line", hello, Race.FOLDER.resolve("one-line.log")),
            Race.tidemark(
                "example",
                "run examples/flights-week.csv --time scheduled --key airport --window tumbling:1h --agg count,sum:miles --delay 2h")));
  }

  /** The least that a Java program takes. */
  public static final class OneLine {
    private OneLine() {}

    /** Prints a line. */
    public static void main(String[] args) {
      System.out.println("a line");
    }
  }

  private static void flink(int rows) throws IOException, InterruptedException {
    Path csv = Workload.EPOCH_CSV.file(Race.FOLDER, rows);
    String onFlink = TUMBLING + " --runner flink --parallelism ";
    Race.run(
        rows + " rows",
        List.of(
            Race.peer("flink-1", FlinkJob.class, csv, 1),
            Race.peer("flink-2", FlinkJob.class, csv, 2),
            Race.peer("flink-1-budget", FlinkJob.WithBudget.class, csv, 1),
            run("runner-1", csv, onFlink + 1),
            run("runner-2", csv, onFlink + 2),
            run("runner-2-start", Workload.EPOCH_CSV.file(Race.FOLDER, 1000), onFlink + 2)),
        "runner-1",
        "runner-2");
  }

  private static void checkpoints(int rows) throws IOException, InterruptedException {
    Path state = Race.FOLDER.resolve("state");
    String everySecond = TUMBLING + " --checkpoint " + state + " --checkpoint-every 1s";
    Path csv = Workload.EPOCH_CSV.file(Race.FOLDER, rows);
    Race.run(
        rows + " rows",
        List.of(
            run("tumbling", csv, TUMBLING), run("checkpoints", csv, everySecond).emptying(state)),
        "checkpoints");
  }

  private static void join(int orders) throws IOException, InterruptedException {
    Path folder = JoinWorkload.folder(Race.FOLDER, orders);
    Path longer = JoinWorkload.folder(Race.FOLDER, 10 * orders);
    Race.run(
        orders + " orders and as many payments",
        List.of(
            Race.tidemarkRun("join", "--job " + folder.resolve("job.yaml")),
            Race.tidemarkRun("ten-times-longer", "--job " + longer.resolve("job.yaml")),
            Race.peer("flink-join-1", FlinkJoinJob.class, folder, 1),
            Race.peer("flink-join-2", FlinkJoinJob.class, folder, 2)),
        "flink-join-1",
        "flink-join-2");
  }

  private static void kafka(int rows) throws IOException, InterruptedException, ExecutionException {
    Path csv = Workload.EPOCH_CSV.file(Race.FOLDER, rows);
    try (LocalKafka kafka =
        new LocalKafka(
            Files.createTempDirectory(Race.FOLDER, "kafka").toAbsolutePath(), 1, 0, List.of())) {
      String topic = kafka.create(new NewTopic(KafkaPeers.TOPIC, KafkaPeers.PARTITIONS, (short) 1));
      try (KafkaProducer<String, String> producer =
              kafka.producer(Map.of("batch.size", 1 << 17, "linger.ms", 50));
          Stream<String> lines = Files.lines(csv)) {
        lines
            .skip(1)
            .forEach(
                line -> {
                  String[] cells = line.split(",", -1);
                  Future<?> unused =
                      producer.send(
                          new ProducerRecord<>(
                              KafkaPeers.TOPIC, null, Long.parseLong(cells[1]), cells[3], line));
                });
      }
      String options =
          " --until-end --header event_ms,arrival_ms,partition,key,value --time event_ms --key key --agg count,sum:value ";
      String input = kafka.servers() + "/" + rows;
      Race.run(
          rows + " records on one broker",
          List.of(
              Race.tidemarkRun("topic", topic + options + TUMBLING),
              Race.peer("bare-consumer", KafkaPeers.BareConsumer.class, input, 1),
              Race.peer("streams", KafkaPeers.Streams.class, input, 2)),
          "streams");
    }
  }

  private static Contender run(String name, Path input, String options) {
    return Race.tidemarkRun(name, input + COLUMNS + " --agg count,sum:value " + options);
  }
}
