package dev.tidemark.cli;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.TextInput;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.WatermarkSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long to wait for events. */
final class WatermarkOptions {
  @Option(
      names = "--delay",
      paramLabel = "DURATION",
      description = "Wait this long, in event time, for out-of-order rows.")
  @Nullable Duration delay;

  @Option(
      names = "--watermark",
      paramLabel = "STRATEGY",
      description = "bounded:5s, every:100, boundary:10s or marker:COLUMN.")
  @Nullable WatermarkStrategy watermark;

  @Option(
      names = "--partitions",
      paramLabel = "NAME",
      split = ",",
      description = "Partitions to wait for from the start; auto scans the file for them first.")
  List<String> partitions = new ArrayList<>();

  @Option(
      names = "--idle",
      paramLabel = "DURATION",
      description = "Stop waiting for a partition that is silent for longer.")
  @Nullable Duration idle;

  @Option(
      names = "--max-future",
      paramLabel = "DURATION",
      description = "Set aside rows that are further ahead of the clock.")
  @Nullable Duration maxFuture;

  @Option(
      names = "--advance-when-quiet",
      description = "While all input is quiet, move the watermark on with the clock.")
  boolean advanceWhenQuiet;

  WatermarkStrategy strategy() {
    List<WatermarkStrategy> given = new ArrayList<>();
    if (delay != null) {
      given.add(WatermarkStrategy.bounded(delay));
    }
    if (watermark != null) {
      if (watermark.markerColumn().filter(String::isEmpty).isPresent()) {
        throw new UsageException(
            "--watermark: say which column tells the markers, as in marker:COLUMN");
      }
      given.add(watermark);
    }
    if (given.size() != 1) {
      throw new UsageException(
          (given.isEmpty() ? "say how long to wait for out-of-order rows: give" : "give only")
              + " one of --delay 5s and --watermark STRATEGY");
    }
    return given.get(0);
  }

  WatermarkSettings settings(InputOptions input, ReadOptions reading) {
    if (idle != null && idle.isZero()) {
      throw new UsageException(
          "--idle 0 would make every partition idle at once; give at least 1ms");
    }
    return new WatermarkSettings(
        strategy(), declared(input, reading), idle, maxFuture, advanceWhenQuiet);
  }

  private List<String> declared(InputOptions input, ReadOptions reading) {
    boolean auto = partitions.equals(List.of("auto"));
    if (input.partition == null) {
      if (!partitions.isEmpty() && !(auto && input.paths.size() > 1)) {
        throw new UsageException(
            "--partitions lists values of a column; name that column with --partition");
      }
      return input.paths.size() > 1 ? TextInput.partitionNames(input.paths) : List.of();
    }
    return auto
        ? TextInput.scanPartitions(input.paths, reading)
        : partitions.stream().map(name -> Texts.composed(name.strip())).toList();
  }
}
