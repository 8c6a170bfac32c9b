package dev.tidemark.cli;

import dev.tidemark.formats.TextInput;
import dev.tidemark.formats.output.ResultWriter;
import dev.tidemark.formats.output.SideOutputWriter;
import dev.tidemark.formats.output.WatermarkWriter;
import dev.tidemark.job.internal.AggregateSpec;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.SetAsideRow;
import dev.tidemark.job.internal.Sink;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends what a run produces to the files and streams that the user chose. */
final class RunOutputs implements Sink, AutoCloseable {

  private final Terminal terminal;
  private final boolean strict;
  private final ResultWriter results;
  private final @Nullable SideOutputWriter sideOutput;
  private final @Nullable WatermarkWriter watermarks;
  private final MalformedRows malformed;

  RunOutputs(
      OutputOptions options,
      Terminal terminal,
      Job job,
      TextInput input,
      boolean withChange,
      MalformedRows malformed) {
    this.malformed = malformed;
    this.terminal = terminal;
    this.strict = job.strict();
    results =
        new ResultWriter(
            Tables.fileOrStdout(options.resultFile(), options.format, terminal, options.rawText),
            input.keyLabels(),
            aggregateNames(job, input),
            withChange);
    Path side = options.sideOutput;
    sideOutput =
        side == null
            ? null
            : new SideOutputWriter(Tables.fileOrStdout(side, null, terminal, options.rawText));
    Path rises = options.watermarks;
    watermarks =
        rises == null
            ? null
            : new WatermarkWriter(Tables.fileOrStdout(rises, null, terminal, options.rawText));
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
    if (!strict) {
      malformed.setAside(row);
    }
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
