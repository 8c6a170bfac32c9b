package dev.tidemark.cli;

import dev.tidemark.formats.output.OutputFormat;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the results and the account of them go. */
final class OutputOptions {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Results; CSV, or JSON Lines for .jsonl. By default standard output.")
  @Nullable Path out;

  @Option(
      names = "--out-format",
      paramLabel = "FORMAT",
      description = "csv, jsonl or table, whatever the results go to.")
  @Nullable OutputFormat format;

  @Option(
      names = "--side-output",
      paramLabel = "FILE",
      description = "Each row that is late, partial, future or malformed, and why.")
  @Nullable Path sideOutput;

  @Option(
      names = "--summary",
      paramLabel = "FILE",
      description = "The ledger and the last watermark, as JSON.")
  @Nullable Path summary;

  @Option(names = "--watermarks", paramLabel = "FILE", description = "Each rise of the watermark.")
  @Nullable Path watermarks;

  @Option(
      names = "--raw-text",
      description = "In CSV, do not put ' before text that a spreadsheet would run.")
  boolean rawText;

  /** The file for the results, or null for standard output. */
  @Nullable Path resultFile() {
    return out == null || out.toString().equals("-") ? null : out;
  }
}
