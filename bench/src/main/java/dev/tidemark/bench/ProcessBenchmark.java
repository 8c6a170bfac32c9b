package dev.tidemark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times {@code ./tidemark} and Flink on the standard workload, and checks that they agree. */
public final class ProcessBenchmark {
  private static final Path FOLDER = Path.of("bench", "target", "data");
  private static final int ROUNDS = 5;

  private ProcessBenchmark() {}

  /** Run from the project's root. The one optional argument is the number of rows. */
  public static void main(String[] args) throws IOException, InterruptedException {
    int rows = args.length > 0 ? Integer.parseInt(args[0]) : Workload.STANDARD_ROWS;
    Path csv = Workload.EPOCH_CSV.file(FOLDER, rows);
    String tumbling = "--window tumbling:10s --delay 5s";
    Contender standard = tidemark("tumbling", csv, tumbling);
    List<Contender> contenders =
        List.of(
            standard,
            tidemark("sliding", csv, "--window sliding:60s/5s --delay 5s"),
            tidemark("budget", csv, "--window tumbling:10s --budget 1%"),
            tidemark("iso-times", Workload.ISO_CSV.file(FOLDER, rows), tumbling),
            tidemark("json-lines", Workload.JSON_LINES.file(FOLDER, rows), tumbling),
            tune(csv),
            flink(csv, 1),
            flink(csv, 2));
    // In turns, so that a slow spell of the machine falls on all alike.
    for (int round = 0; round < ROUNDS; round++) {
      for (Contender contender : contenders) {
        contender.run();
      }
    }
    for (String other : List.of("iso-times", "json-lines", "flink-1", "flink-2")) {
      if (!results(other).equals(results(standard.name))) {
        throw new IllegalStateException(other + " gave other results than " + standard.name);
      }
    }
    print(contenders, standard, rows);
  }

  private static Contender tidemark(String name, Path input, String options) {
    List<String> command =
        new ArrayList<>(
            List.of("./tidemark", "run", input.toString(), "--out", output(name).toString()));
    String common = "--time event_ms --partition partition --key key --agg count,sum:value ";
    command.addAll(List.of((common + options).split(" ", -1)));
    return new Contender(name, command, FOLDER.resolve(name + ".log"));
  }

  private static Contender tune(Path input) {
    String call =
        "./tidemark tune "
            + input
            + " --time event_ms --arrival arrival_ms --partition partition --key key --window tumbling:10s";
    return new Contender("tune", List.of(call.split(" ", -1)), FOLDER.resolve("tune.log"));
  }

  private static Contender flink(Path input, int parallelism) {
    String name = "flink-" + parallelism;
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            FlinkJob.class.getName(),
            input.toString(),
            output(name).toString(),
            Integer.toString(parallelism));
    return new Contender(name, command, FOLDER.resolve(name + ".log"));
  }

  private static Path output(String name) {
    return FOLDER.resolve(name + ".out.csv");
  }

  private static List<String> results(String name) throws IOException {
    return Files.readAllLines(output(name)).stream()
        .filter(line -> !line.startsWith("window_start"))
        .sorted()
        .toList();
  }

  private static void print(List<Contender> contenders, Contender standard, int rows) {
    System.out.printf(Locale.ROOT, "%,d rows, median of %d runs%n", rows, ROUNDS);
    System.out.printf(
        Locale.ROOT, "%-12s %8s %8s %12s %9s%n", "", "seconds", "spread", "x tumbling", "peak MiB");
    for (Contender contender : contenders) {
      System.out.printf(
          Locale.ROOT,
          "%-12s %8.2f %8.2f %12.2f %9d%n",
          contender.name,
          contender.medianSeconds(),
          contender.spreadSeconds(),
          contender.medianSeconds() / standard.medianSeconds(),
          contender.peakMebibytes());
    }
  }
}
