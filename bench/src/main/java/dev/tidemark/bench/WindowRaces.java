package dev.tidemark.bench;

import static dev.tidemark.bench.Settings.ROWS;
import static dev.tidemark.bench.Workload.EPOCH_CSV;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The races that count and sum each key of a file in windows. */
final class WindowRaces {
  static final String TUMBLING = "--window tumbling:10s --delay 5s";

  private WindowRaces() {}

  static void standard() throws IOException, InterruptedException {
    DuckDb duckDb = DuckDb.find();
    Path csv = EPOCH_CSV.file(ROWS);
    new Race("%,d rows", ROWS)
        .add(
            tidemark("Tidemark", EPOCH_CSV, ROWS, TUMBLING),
            duckDb.tumbling(EPOCH_CSV, csv),
            flink(csv, 1, "tumbling:10s"),
            flink(csv, 2, "tumbling:10s"))
        .add(
            tidemark(
                "Tidemark with `--budget 1%`",
                EPOCH_CSV, ROWS, "--window tumbling:10s --budget 1%"))
        .run();
  }

  static void tenTimesLonger() throws IOException, InterruptedException {
    besideDuckDb("%,d rows", EPOCH_CSV, 10 * ROWS);
  }

  static void files() throws IOException, InterruptedException {
    besideDuckDb("%,d orders as CSV", Workload.EVERYDAY_CSV, ROWS);
    besideDuckDb("%,d orders as JSON Lines", Workload.EVERYDAY_JSON_LINES, ROWS);
    besideDuckDb("%,d standard rows with ISO times", Workload.ISO_CSV, ROWS);
    besideDuckDb("%,d standard rows as JSON Lines", Workload.JSON_LINES, ROWS);
  }

  static void parquet() throws IOException, InterruptedException {
    DuckDb duckDb = DuckDb.find();
    Path parquet = duckDb.asParquet(EPOCH_CSV.file(ROWS));
    new Race("%,d rows from Parquet", ROWS)
        .add(
            Contender.tidemarkRun("Tidemark", parquet + " " + EPOCH_CSV.options() + " " + TUMBLING),
            tidemark("Tidemark from CSV", EPOCH_CSV, ROWS, TUMBLING),
            duckDb.tumbling(EPOCH_CSV, parquet))
        .run();
  }

  private static void besideDuckDb(String title, Workload workload, int rows)
      throws IOException, InterruptedException {
    DuckDb duckDb = DuckDb.find();
    new Race(title, rows)
        .add(
            tidemark("Tidemark", workload, rows, TUMBLING),
            duckDb.tumbling(workload, workload.file(rows)))
        .run();
  }

  static void variants() throws IOException, InterruptedException {
    String tune =
        "tune "
            + EPOCH_CSV.file(ROWS)
            + " --time event_ms --arrival arrival_ms --partition partition --key key --window tumbling:10s";
    new Race("%,d rows", ROWS)
        .add(tidemark("`tumbling:10s`", EPOCH_CSV, ROWS, TUMBLING))
        .add(tidemark("`sliding:60s/5s`", EPOCH_CSV, ROWS, "--window sliding:60s/5s --delay 5s"))
        .add(Contender.tidemark("`tidemark tune`", tune))
        .run();
  }

  static void sliding() throws IOException, InterruptedException {
    DuckDb duckDb = DuckDb.find();
    Workload workload = Workload.ELEVEN_HOURS;
    int rows = ROWS / 5;
    Race race = new Race("%,d rows in sliding windows", rows);
    for (int minutes : new int[] {6, 60}) {
      String window = "sliding:" + minutes + "m/1s";
      String label = "`" + window + "`";
      race.add(
          tidemark("Tidemark, " + label, workload, rows, "--window " + window + " --delay 5s"),
          duckDb.sliding(label, workload, workload.file(rows), 60 * minutes));
    }
    race.run();
  }

  static void shapes() throws IOException, InterruptedException {
    besideFlink("Sessions with a gap of 500 ms", EPOCH_CSV, "session:500ms");
    besideFlink("A million keys in 10 min windows", Workload.MILLION_KEYS, "tumbling:10m");
    besideFlink("A file with 1,000 partitions", Workload.THOUSAND_PARTITIONS, "tumbling:10s");
  }

  private static void besideFlink(String title, Workload workload, String window)
      throws IOException, InterruptedException {
    Path csv = workload.file(ROWS);
    new Race(title)
        .add(
            tidemark("Tidemark", workload, ROWS, "--window " + window + " --delay 5s"),
            flink(csv, 1, window),
            flink(csv, 2, window))
        .run();
  }

  /** The delay for each key covers the rows' disorder, so both must give the same results. */
  static void perKey() throws IOException, InterruptedException {
    for (String window : List.of("tumbling:10m", "tumbling:1m", "session:1m")) {
      String options = "--window " + window + " --delay 2m";
      new Race("A million keys in `%s`", window)
          .add(
              tidemark("One watermark", Workload.MILLION_KEYS, ROWS, options),
              tidemark("`--per-key 4s`", Workload.MILLION_KEYS, ROWS, options + " --per-key 4s"))
          .run();
    }
  }

  /** On the longer stream, since the standard one ends before many checkpoints are due. */
  static void checkpoints() throws IOException, InterruptedException {
    Path state = Settings.WORK.resolve("state");
    String everySecond = TUMBLING + " --checkpoint " + state + " --checkpoint-every 1s";
    int rows = 10 * ROWS;
    new Race("%,d rows", rows)
        .add(
            tidemark("No checkpoints", EPOCH_CSV, rows, TUMBLING),
            tidemark("A checkpoint every second", EPOCH_CSV, rows, everySecond).emptying(state))
        .run();
  }

  static void onFlink() throws IOException, InterruptedException {
    Path csv = EPOCH_CSV.file(ROWS);
    String runner = TUMBLING + " --runner flink --parallelism ";
    new Race("%,d rows on a local cluster", ROWS)
        .add(
            flink(csv, 1, "tumbling:10s"),
            flink(csv, 2, "tumbling:10s"),
            tidemark("`--runner flink`", EPOCH_CSV, ROWS, runner + 1).slow(),
            tidemark("`--runner flink --parallelism 2`", EPOCH_CSV, ROWS, runner + 2).slow())
        .add(
            Contender.peer(
                    "Flink with `FlinkWatermarks` and a 1% budget",
                    FlinkJob.WithBudget.class, csv, 1)
                .slow())
        .add(tidemark("The cluster's start, on 1,000 rows", EPOCH_CSV, 1000, runner + 2).slow())
        .run();
  }

  private static Contender tidemark(String label, Workload workload, int rows, String options)
      throws IOException {
    return Contender.tidemarkRun(
        label, workload.file(rows) + " " + workload.options() + " " + options);
  }

  private static Contender flink(Path csv, int parallelism, String window) {
    return Contender.peer(
            "Flink, parallelism " + parallelism, FlinkJob.class, csv, parallelism, window)
        .slow();
  }
}
