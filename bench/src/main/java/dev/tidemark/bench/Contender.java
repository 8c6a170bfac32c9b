package dev.tidemark.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command that is timed as a whole process, start-up included. */
final class Contender {
  private static final long MEMORY_POLL_MILLIS = 20;

  final String name;
  private final List<String> command;
  private final Path log;
  private final List<Double> seconds = new ArrayList<>();
  private long peakKibibytes;
  private Runnable preparation = () -> {};

  Contender(String name, List<String> command, Path log) {
    this.name = name;
    this.command = command;
    this.log = log;
  }

  /** Makes each run start without the files that the last one left in that folder. */
  Contender emptying(Path folder) {
    return after(
        () ->
            Stream.ofNullable(folder.toFile().listFiles())
                .flatMap(Stream::of)
                .forEach(File::delete));
  }

  /** Does that before each run, untimed. */
  Contender after(Runnable action) {
    preparation = action;
    return this;
  }

  void run() throws IOException, InterruptedException {
    preparation.run();
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    do {
      peakKibibytes = Math.max(peakKibibytes, residentPeak(process));
    } while (!process.waitFor(MEMORY_POLL_MILLIS, TimeUnit.MILLISECONDS));
    seconds.add((System.nanoTime() - start) / 1e9);
    if (process.exitValue() != 0) {
      throw new IllegalStateException(name + " failed:\n" + Files.readString(log));
    }
  }

  /** Linux's own high-water mark, so no peak between two polls is missed. Elsewhere 0. */
  private static long residentPeak(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }

  double medianSeconds() {
    return seconds.stream().sorted().toList().get(seconds.size() / 2);
  }

  double spreadSeconds() {
    return Collections.max(seconds) - Collections.min(seconds);
  }

  long peakMebibytes() {
    return peakKibibytes >> 10;
  }
}
