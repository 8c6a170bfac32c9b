package dev.tidemark.runtime.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.change.ChangingStore;
import dev.tidemark.engine.internal.change.JobChange;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.formats.output.TableContents;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.range.RangePlan;
import dev.tidemark.job.internal.range.ResultKeys;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.job.internal.setting.SettingNames;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.OutputConfig;
import dev.tidemark.runtime.internal.connect.Console;
import dev.tidemark.runtime.internal.connect.DescribedOutput;
import dev.tidemark.runtime.internal.connect.OutputChanges;
import dev.tidemark.runtime.internal.connect.OutputGuard;
import dev.tidemark.runtime.internal.connect.OutputTable;
import dev.tidemark.runtime.internal.connect.OutputTables;
import dev.tidemark.runtime.internal.connect.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Sends what a run produces to the outputs that the user chose. */
final class RunOutputs implements Sink, AutoCloseable {
  private final RunRequest request;
  private final OutputConfig options;
  private final RunInputs inputs;
  private final Console console;
  private final MalformedRows malformed;

  /** Whether a request to stop is ending the inputs, which have more to come. */
  private final BooleanSupplier isCutShort;

  /** The job's outputs in their order, and then the side output and the watermarks if given. */
  private final List<OutputEndpoint> endpoints = new ArrayList<>();

  private final OutputTables tables;
  private final @Nullable Path checkpoints;

  /** Known once the checkpoint has been found. */
  Supplier<JobHistory> history = () -> JobHistory.NONE;

  /** One for each of the job's outputs, in their order. */
  private final List<Sink> writers = new ArrayList<>();

  private final List<Sink> accounts = new ArrayList<>();

  RunOutputs(
      RunRequest request,
      JobConfig config,
      RunInputs inputs,
      Console console,
      MalformedRows malformed,
      BooleanSupplier isCutShort) {
    this.request = request;
    this.options = config.output();
    this.isCutShort = isCutShort;
    this.inputs = inputs;
    this.console = console;
    this.malformed = malformed;
    checkpoints = config.run().checkpoint;
    Options common =
        config
            .client()
            .options()
            .with(Setting.RAW_TEXT, options.rawText)
            .with(Setting.CHECKPOINT, Objects.toString(config.run().checkpoint, null))
            .with(Setting.FOLLOW, inputs.isAnyLive())
            .with(Setting.FROM, checksumOfInputs(request));
    for (RunRequest.Out output : request.outputs()) {
      Node.Output node = inputs.plan.outputs().get(endpoints.size());
      Options own = withSessionBounds(common, node);
      if (keepsReplacedSessions(output.target(), node)) {
        console.warning(
            output.target()
                + " keeps any shorter sessions that the recomputed ones replace, and then counts their rows twice;"
                + " delete the range's sessions and run again, or write both window_start and window_end to columns of type TIMESTAMP(3)");
      }
      endpoints.add(OutputTables.endpoint(output.target(), output.format(), own, console));
    }
    for (Target account : options.accounts().values()) {
      endpoints.add(OutputTables.endpoint(account, null, common, console));
    }
    tables = new OutputTables(endpoints, console.stdout(), console);
  }

  private boolean keepsReplacedSessions(@Nullable Target target, Node.Output output) {
    return RangePlan.rangeOf(inputs.plan).isPresent()
        && target != null
        && target.table() != null
        && ResultKeys.hidesSessionBounds(output);
  }

  /** Recomputed sessions may have grown, and a table must then lose the shorter ones. */
  private Options withSessionBounds(Options options, Node.Output output) {
    return RangePlan.rangeOf(inputs.plan).isEmpty()
        ? options
        : options.with(Setting.BETWEEN, ResultKeys.sessionBoundsIn(output).orElse(null));
  }

  /**
   * Lets an output tell a rerun from a job over other inputs. Null if standard input is among them.
   */
  private static @Nullable String checksumOfInputs(RunRequest request) {
    CRC32 checksum = new CRC32();
    for (RunRequest.In input : request.inputs()) {
      boolean isLocal = input.reading().connector().has(Connector.Capability.LOCAL_PATHS);
      for (String address : input.reading().paths) {
        if (isLocal && (address.equals("-") || address.startsWith("/dev/"))) {
          return null;
        }
        String whole = isLocal ? Path.of(address).toAbsolutePath().normalize().toString() : address;
        checksum.update(whole.getBytes(UTF_8));
        checksum.update(0);
      }
    }
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  /** The outputs that are written as the run goes on, by the option that names each. */
  static Map<String, Target> growing(RunRequest request, OutputConfig options) {
    Map<String, Target> targets = new LinkedHashMap<>();
    for (RunRequest.Out output : request.outputs()) {
      targets.putAll(OutputGuard.given(output.option(), output.target()));
    }
    targets.putAll(options.accounts());
    return targets;
  }

  /** The whole job, with how each output is written. */
  JobDescription description() {
    JobDescription job = inputs.description();
    Iterator<OutputEndpoint> endpoint = endpoints.iterator();
    Iterator<Node.Output> node = inputs.plan.outputs().iterator();
    for (RunRequest.Out output : request.outputs()) {
      Node.Output written = node.next();
      Subject subject = Subject.output(written.name());
      job = job.with(subject, endpoint.next().description());
      job =
          job.with(
              subject,
              Map.of(
                  "changes",
                  output.withChange(),
                  "early-rows",
                  inputs.plan.writesEarlyRows(written)));
    }
    for (String option : options.accounts().keySet()) {
      job =
          job.with(Subject.report(SettingNames.KEYS.spell(option)), endpoint.next().description());
    }
    return withNotes(job);
  }

  private JobDescription withNotes(JobDescription described) {
    JobDescription job = described;
    List<@Nullable Target> targets = new ArrayList<>();
    request.outputs().forEach(output -> targets.add(output.target()));
    targets.addAll(options.accounts().values());
    List<DescribedOutput> outputs = DescribedOutput.allOf(described);
    List<OutputTable> all = listTables(JobHistory.NONE);
    for (int i = 0; i < all.size(); i++) {
      List<Column> columns = all.get(i).contents().layout(inputs.plan).appendedSchema().columns();
      job = outputs.get(i).withNotes(job, columns, targets.get(i), requireNonNull(checkpoints));
    }
    return job;
  }

  /** As {@link ChangingStore.Outputs#match}. */
  ChangingStore.Continuation continueAfter(JobChange change, byte[] position) {
    OutputChanges changes =
        new OutputChanges(
            OutputChanges.split(change.saved().description(), position),
            description(),
            requireNonNull(checkpoints),
            change.report());
    check(listTables(change.history(Map.of())));
    byte[] continued = changes.position();
    tables.resume(continued);
    return new ChangingStore.Continuation(continued, changes::accept);
  }

  @Override
  public void start(byte @Nullable [] position) {
    if (position != null) {
      tables.resume(position);
    }
    for (OutputTable table : allTables()) {
      TableLayout layout = table.contents().layout(inputs.plan);
      Sink writer = table.contents().writeTo(tables.open(table.endpoint(), layout), inputs.plan);
      (writers.size() < request.outputs().size() ? writers : accounts).add(writer);
    }
  }

  List<OutputTable> forCluster() {
    return allTables().stream()
        .map(table -> new OutputTable(table.contents(), table.endpoint().portable()))
        .toList();
  }

  /** Each has been checked against its rows, and has a folder to be written in. */
  private List<OutputTable> allTables() {
    List<OutputTable> all = listTables(history.get());
    check(all);
    for (RunRequest.Out output : request.outputs()) {
      if (output.target() != null) {
        output.target().makeFolder();
      }
    }
    return all;
  }

  private void check(List<OutputTable> all) {
    for (OutputTable table : all) {
      table.endpoint().check(table.contents().layout(inputs.plan));
    }
  }

  private List<OutputTable> listTables(JobHistory changes) {
    List<OutputTable> all = new ArrayList<>();
    while (all.size() < request.outputs().size()) {
      TableContents contents = request.planner().contents(all.size(), inputs.plan, inputs::label);
      all.add(new OutputTable(contents, endpoints.get(all.size())));
    }
    if (options.sideOutput != null) {
      all.add(
          new OutputTable(
              new TableContents.SetAside(request.isGraph(), console.settingNames()),
              endpoints.get(all.size())));
    }
    if (options.watermarks != null) {
      all.add(new OutputTable(new TableContents.Watermarks(), endpoints.get(all.size())));
    }
    return all.stream().map(table -> table.after(changes, inputs.plan)).toList();
  }

  @Override
  public void write(int output, Batch batch, Selection rows) {
    writers.get(output).write(output, batch, rows);
  }

  /** An input that is cut short lets the watermark pass rows that were never read. */
  @Override
  public void outputWatermark(int output, long watermark) {
    if (!isCutShort.getAsBoolean()) {
      writers.get(output).outputWatermark(output, watermark);
    }
  }

  @Override
  public void endOfInput() {
    tables.finish(!isCutShort.getAsBoolean());
  }

  @Override
  public void setAside(SetAsideRow row) {
    for (int i = 0; i < accounts.size(); i++) {
      accounts.get(i).setAside(row);
    }
    if (!inputs.plan.isStrict()) {
      malformed.setAside(row);
    }
  }

  @Override
  public boolean needsEveryWatermark() {
    return options.watermarks != null;
  }

  @Override
  public void watermark(long rowsRead, long watermark) {
    for (int i = 0; i < accounts.size(); i++) {
      accounts.get(i).watermark(rowsRead, watermark);
    }
  }

  @Override
  public void warning(String message) {
    console.warning(message);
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
  public Optional<Runnable> afterCheckpoint() {
    return tables.afterCheckpoint();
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
