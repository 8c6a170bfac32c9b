package dev.tidemark.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.formats.output.Destination;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.output.TableWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses where a table of rows goes, and in which form. A null file is standard output. */
final class Tables {
  private Tables() {}

  static Function<List<String>, TableWriter> fileOrStdout(
      @Nullable Path file, Terminal terminal, boolean rawText) {
    return columns ->
        formatOf(file, null, terminal).newWriter(destination(file, terminal), columns, rawText);
  }

  /**
   * @param given null to go by the file's name, or by whether standard output is a terminal
   */
  static OutputFormat formatOf(
      @Nullable Path file, @Nullable OutputFormat given, Terminal terminal) {
    OutputFormat onStdout = terminal.stdoutIsScreen() ? OutputFormat.TABLE : OutputFormat.CSV;
    return requireNonNullElse(given, file == null ? onStdout : OutputFormat.byExtension(file));
  }

  static Destination destination(@Nullable Path file, Terminal terminal) {
    return file == null
        ? Destination.stream("standard output", terminal.stdout())
        : Destination.file(file);
  }
}
