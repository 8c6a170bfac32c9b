package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.output.ResultWriter;
import dev.tidemark.formats.output.RowWriter;
import dev.tidemark.formats.output.SideOutputWriter;
import dev.tidemark.formats.output.WatermarkWriter;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.SetAsideRow;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends what a run produces to the files and streams that the user chose. */
final class RunOutputs implements Sink, AutoCloseable {
  private final RunRequest request;
  private final OutputOptions options;
  private final RunInputs inputs;
  private final Terminal terminal;
  private final MalformedRows malformed;
  private final OutputTables tables;
  private final @Nullable ResultWriter[] results;
  private final @Nullable RowWriter[] rows;
  private @Nullable SideOutputWriter sideOutput;
  private @Nullable WatermarkWriter watermarks;

  RunOutputs(
      RunRequest request,
      OutputOptions options,
      RunInputs inputs,
      ClientOptions client,
      Terminal terminal,
      MalformedRows malformed) {
    this.request = request;
    this.options = options;
    this.inputs = inputs;
    this.terminal = terminal;
    this.malformed = malformed;
    tables =
        new OutputTables(growing(request, options).values(), client, terminal, options.rawText);
    results = new ResultWriter[request.outputs().size()];
    rows = new RowWriter[request.outputs().size()];
  }

  /** The outputs that are written as the run goes on, by the option that names each. */
  static Map<String, Target> growing(RunRequest request, OutputOptions options) {
    Map<String, Target> targets = new LinkedHashMap<>();
    for (RunRequest.Out output : request.outputs()) {
      targets.putAll(OutputGuard.given(output.option(), output.target()));
    }
    targets.putAll(options.accounts());
    return targets;
  }

  /** How each output is written, for a checkpoint's identity. Files are known by their contents. */
  Map<String, List<String>> settings() {
    Map<String, List<String>> settings = new LinkedHashMap<>();
    for (RunRequest.Out output : request.outputs()) {
      settings.put(
          "writing " + Texts.quote(output.spec().stream()),
          List.of(
              tables.describe(output.target(), output.format())
                  + (output.withChange() ? " with changes" : "")));
    }
    options
        .accounts()
        .forEach((option, target) -> settings.put(option, List.of(tables.describe(target, null))));
    return settings;
  }

  @Override
  public void start(byte @Nullable [] position) {
    if (position != null) {
      tables.resume(position);
    }
    for (int i = 0; i < results.length; i++) {
      RunRequest.Out output = request.outputs().get(i);

      if (inputs.plan.job().stage(output.spec().stream()).orElse(null)
          instanceof StageSpec.Window window) {
        results[i] =
            new ResultWriter(
                tables.at(output.target(), output.format(), window.key().size()),
                keyNames(window),
                aggregateNames(window),
                output.withChange());
      } else {
        rows[i] =
            new RowWriter(tables.at(output.target(), output.format()), inputs.plan, output.spec());
      }
    }
    if (options.sideOutput != null) {
      sideOutput = new SideOutputWriter(tables.at(options.sideOutput, null), request.isGraph());
    }
    if (options.watermarks != null) {
      watermarks = new WatermarkWriter(tables.at(options.watermarks, null));
    }
  }

  private List<String> keyNames(StageSpec.Window window) {
    List<String> names = new ArrayList<>();
    for (String column : window.key()) {
      names.add(inputs.label(column));
    }
    return names;
  }

  private List<String> aggregateNames(StageSpec.Window window) {
    List<String> names = new ArrayList<>();
    for (AggregateSpec aggregate : window.aggregates()) {
      names.add(
          aggregate instanceof AggregateSpec.OverColumn over
              ? over.function() + "_" + inputs.label(over.column())
              : aggregate.label());
    }
    return names;
  }

  @Override
  public void result(ResultRow row) {
    requireNonNull(results[row.output()]).write(row);
  }

  @Override
  public void row(int output, EventBatch batch, int row) {
    requireNonNull(rows[output]).write(batch, row);
  }

  @Override
  public void setAside(SetAsideRow row) {
    if (sideOutput != null) {
      sideOutput.write(row);
    }
    if (!inputs.plan.job().strict()) {
      malformed.setAside(row);
    }
  }

  @Override
  public void watermark(long rowsRead, long watermark) {
    if (watermarks != null) {
      watermarks.write(rowsRead, watermark);
    }
  }

  @Override
  public void warning(String message) {
    terminal.warning(message);
  }

  @Override
  public void flush() {
    tables.flush();
  }

  @Override
  public byte[] position() {
    return tables.position();
  }

  @Override
  public void sync() {
    tables.sync();
  }

  @Override
  public @Nullable TransactionalSink transactions() {
    return tables.transactions();
  }

  @Override
  public void close() {
    tables.close();
  }
}
