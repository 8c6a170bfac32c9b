package dev.tidemark.cli;

import dev.tidemark.formats.TextInput;
import dev.tidemark.formats.output.Destination;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.output.ResultWriter;
import dev.tidemark.formats.output.SideOutputWriter;
import dev.tidemark.formats.output.TableWriter;
import dev.tidemark.formats.output.WatermarkWriter;
import dev.tidemark.job.internal.AggregateSpec;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.SetAsideRow;
import dev.tidemark.job.internal.Sink;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends what a run produces to the files and streams that the user chose. */
final class RunOutputs implements Sink, AutoCloseable {
  private static final int MALFORMED_ROWS_SHOWN = 3;

  private final Terminal terminal;
  private final boolean strict;
  private final ResultWriter results;
  private final @Nullable SideOutputWriter sideOutput;
  private final @Nullable WatermarkWriter watermarks;
  private final List<String> firstProblems = new ArrayList<>();

  RunOutputs(
      OutputOptions options, Terminal terminal, Job job, TextInput input, boolean withChange) {
    this.terminal = terminal;
    this.strict = job.strict();
    results =
        new ResultWriter(
            columns -> resultTable(options, terminal, columns),
            input.keyLabels(),
            aggregateNames(job, input),
            withChange);
    Path side = options.sideOutput;
    sideOutput = side == null ? null : new SideOutputWriter(fileTable(side, options.rawText));
    Path rises = options.watermarks;
    watermarks = rises == null ? null : new WatermarkWriter(fileTable(rises, options.rawText));
  }

  private static TableWriter resultTable(
      OutputOptions options, Terminal terminal, List<String> columns) {
    Path file = options.resultFile();
    OutputFormat usual = terminal.stdoutIsScreen() ? OutputFormat.TABLE : OutputFormat.CSV;
    OutputFormat format =
        Objects.requireNonNullElse(
            options.format, file == null ? usual : OutputFormat.byExtension(file));
    Destination destination =
        file == null
            ? Destination.stream("standard output", terminal.stdout())
            : Destination.file(file);
    return format.newWriter(destination, columns, options.rawText);
  }

  static Function<List<String>, TableWriter> fileTable(Path file, boolean rawText) {
    return columns ->
        OutputFormat.byExtension(file).newWriter(Destination.file(file), columns, rawText);
  }

  private static List<String> aggregateNames(Job job, TextInput input) {
    List<String> names = new ArrayList<>();
    for (AggregateSpec aggregate : job.aggregates()) {
      if (aggregate instanceof AggregateSpec.OfColumn of) {
        names.add(
            of.operation().label()
                + "_"
                + input.valueLabel(job.valueColumns().indexOf(of.column())));
      } else {
        names.add("count");
      }
    }
    return names;
  }

  @Override
  public void result(ResultRow row) {
    results.write(row);
  }

  @Override
  public void setAside(SetAsideRow row) {
    if (sideOutput != null) {
      sideOutput.write(row);
    }
    if (!row.isReadable() && !strict && firstProblems.size() < MALFORMED_ROWS_SHOWN) {
      firstProblems.add(row.detail());
      terminal.warning("set aside " + row.detail());
    }
  }

  /** Why the first malformed row could not be read. */
  String firstProblem() {
    return firstProblems.get(0);
  }

  @Override
  public void watermark(long rows, long watermark) {
    if (watermarks != null) {
      watermarks.write(rows, watermark);
    }
  }

  @Override
  public void warning(String message) {
    terminal.warning(message);
  }

  @Override
  public void flush() {
    results.flush();
    if (sideOutput != null) {
      sideOutput.flush();
    }
    if (watermarks != null) {
      watermarks.flush();
    }
  }

  @Override
  public void close() {
    try (sideOutput;
        watermarks) {
      results.close();
    }
  }
}
