package dev.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged program as a process of its own. Its standard error goes to the file err. */
final class Tidemark {
  private Tidemark() {}

  /** A run that has ended. */
  record Ended(int status, String out, String err) {}

  static Process start(Path folder, String arguments) throws IOException {
    return start(folder, List.of(), arguments);
  }

  /**
   * The arguments are split at spaces, and the wrapper, if any, is a command that runs the rest.
   */
  static Process start(Path folder, List<String> wrapper, String arguments) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(
        arguments.contains("--runner flink")
            ? List.of(
                "-cp",
                LocalFlink.JOB_JAR + File.pathSeparator + LocalFlink.LIBRARIES,
                "dev.tidemark.cli.Main")
            : List.of(
                "-Xmx128m",
                "-jar",
                Path.of("..", "cli", "target", "tidemark.jar").toAbsolutePath().toString()));
    command.addAll(List.of(arguments.split(" ", -1)));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectError(folder.resolve("err").toFile())
        .start();
  }

  static Ended run(Path folder, String arguments) throws IOException, InterruptedException {
    Process process = start(folder, arguments);
    try {
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Ended(process.waitFor(), out, Files.readString(folder.resolve("err")));
    } finally {
      process.destroyForcibly();
    }
  }

  /** Waits until the condition holds or the process has ended. */
  static void await(Process process, Callable<Boolean> condition) throws Exception {
    while (!condition.call() && !process.waitFor(1, TimeUnit.MILLISECONDS)) {
      Thread.onSpinWait();
    }
  }

  static JsonNode json(Path file) {
    return new JsonMapper().readTree(file);
  }
}
