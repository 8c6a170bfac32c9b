package dev.tidemark.cli;

import dev.tidemark.formats.output.Destination;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.output.TableWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses where a table of rows goes, and in which form. */
final class Tables {
  private Tables() {}

  /**
   * @param file null for standard output
   * @param format null to go by the file's name, or by whether standard output is a terminal
   */
  static Function<List<String>, TableWriter> fileOrStdout(
      @Nullable Path file, @Nullable OutputFormat format, Terminal terminal, boolean rawText) {
    OutputFormat onStdout = terminal.stdoutIsScreen() ? OutputFormat.TABLE : OutputFormat.CSV;
    OutputFormat chosen =
        Objects.requireNonNullElse(
            format, file == null ? onStdout : OutputFormat.byExtension(file));
    return columns ->
        chosen.newWriter(
            file == null
                ? Destination.stream("standard output", terminal.stdout())
                : Destination.file(file),
            columns,
            rawText);
  }
}
