package dev.tidemark.cli.options;

import dev.tidemark.formats.output.OutputFormat;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the results and the account of them go. */
public final class OutputOptions {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "Results: CSV, JSON Lines for .jsonl, or kafka://HOST:PORT/TOPIC. By default standard output.")
  public @Nullable Target out;

  @Option(
      names = "--out-format",
      paramLabel = "FORMAT",
      description = "csv, jsonl or table, whatever the results go to.")
  public @Nullable OutputFormat format;

  @Option(
      names = "--side-output",
      paramLabel = "FILE",
      description =
          "Each row that is late, partial, future or malformed, and why. It may be a topic.")
  public @Nullable Target sideOutput;

  @Option(
      names = "--summary",
      paramLabel = "FILE",
      description = "The ledger and the last watermark, as JSON.")
  public @Nullable Path summary;

  @Option(names = "--watermarks", paramLabel = "FILE", description = "Each rise of the watermark.")
  public @Nullable Target watermarks;

  @Option(
      names = "--raw-text",
      description = "In CSV, do not put ' before text that a spreadsheet would run.")
  public boolean rawText;

  /** Null for standard output. */
  public @Nullable Target results() {
    return Target.orStdout(out);
  }

  /** The outputs that account for rows, by option. */
  public Map<String, Target> accounts() {
    return OutputGuard.given("--side-output", sideOutput, "--watermarks", watermarks);
  }
}
