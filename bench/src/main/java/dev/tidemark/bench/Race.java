package dev.tidemark.bench;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Contenders that are timed in turns, and compared with the first. */
final class Race {
  static final Path FOLDER = Path.of("bench", "target", "data");
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final int ROUNDS =
      Integer.parseInt(requireNonNullElse(System.getenv("ROUNDS"), "5"));

  private Race() {}

  static Path output(String name) {
    return FOLDER.resolve(name + ".out.csv");
  }

  /** The arguments are split at spaces, and the results go to the contender's {@link #output}. */
  static Contender tidemarkRun(String name, String arguments) {
    return tidemark(name, "run " + arguments + " --out " + output(name));
  }

  static Contender tidemark(String name, String arguments) {
    return new Contender(
        name, List.of(("./tidemark " + arguments).split(" ", -1)), FOLDER.resolve(name + ".log"));
  }

  /** A peer that takes its input, its {@link #output} and its parallelism. */
  static Contender peer(String name, Class<?> main, Object input, int parallelism) {
    return java(
        name, main, input.toString(), output(name).toString(), Integer.toString(parallelism));
  }

  static Contender java(String name, Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA,
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return new Contender(name, command, FOLDER.resolve(name + ".log"));
  }

  /**
   * @param alike the contenders whose results must be those of the first, in any order
   */
  static void run(String title, List<Contender> contenders, String... alike)
      throws IOException, InterruptedException {
    // In turns, so that a slow spell of the machine falls on all alike.
    for (int round = 0; round < ROUNDS; round++) {
      for (Contender contender : contenders) {
        contender.run();
      }
    }
    Contender first = contenders.get(0);
    for (String other : alike) {
      if (!results(other).equals(results(first.name))) {
        throw new IllegalStateException(other + " gave other results than " + first.name);
      }
    }
    System.out.printf(Locale.ROOT, "%n%s, median of %d runs%n", title, ROUNDS);
    System.out.printf(
        Locale.ROOT, "%-16s %8s %8s %10s %9s%n", "", "seconds", "spread", "x first", "peak MiB");
    for (Contender contender : contenders) {
      System.out.printf(
          Locale.ROOT,
          "%-16s %8.3f %8.3f %10.2f %9d%n",
          contender.name,
          contender.medianSeconds(),
          contender.spreadSeconds(),
          contender.medianSeconds() / first.medianSeconds(),
          contender.peakMebibytes());
    }
  }

  private static List<String> results(String name) throws IOException {
    return Files.readAllLines(output(name)).stream()
        .filter(line -> Character.isDigit(line.charAt(0)))
        .sorted()
        .toList();
  }
}
