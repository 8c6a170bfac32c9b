package dev.tidemark.runtime.internal.run;

import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.engine.internal.checkpoint.CheckpointFolder;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.OpenInput;
import dev.tidemark.job.internal.connect.ReadContext;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.ClientConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.connect.Console;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The inputs of a run: planned, checked and opened. */
final class RunInputs implements AutoCloseable {
  final Plan plan;

  private final RunRequest request;
  private final RunConfig run;
  private final Console console;
  private final Optional<Checkpoint> checkpoint;
  private final List<OpenInput> opened = new ArrayList<>();
  private final List<UnaryOperator<String>> labels = new ArrayList<>();
  private final List<InputEndpoint> endpoints = new ArrayList<>();

  /**
   * @param folder where the checkpoint is that the run will resume from, if there is one
   */
  RunInputs(
      RunRequest request,
      RunConfig run,
      ClientConfig client,
      Console console,
      @Nullable CheckpointFolder folder) {
    checkpoint = folder == null ? Optional.empty() : folder.found();
    this.request = request;
    this.run = run;
    this.console = console;
    for (RunRequest.In input : request.inputs()) {
      endpoints.add(input.endpoint(run, client));
    }
    // Scanning for partitions reads the job's columns, which a plan without them has to name first.
    Plan columns = planWith(Collections.nCopies(request.inputs().size(), List.of()));
    List<List<String>> declared = new ArrayList<>();
    for (RunRequest.In input : request.inputs()) {
      int index = declared.size();
      endpoints.set(
          index, endpoints.get(index).select(request.planner().projection(input, columns)));
      List<String> named = input.watermarks().partitions;
      declared.add(
          checkpoint.isPresent() && named.equals(InputEndpoint.AUTO_PARTITIONS)
              ? checkpoint.get().declaredPartitions(input.name())
              : endpoints.get(index).declaredPartitions(named));
    }
    plan = planWith(declared);
    for (Node.Input input : plan.inputs()) {
      WatermarkSettings watermarks = input.spec().watermarks();
      if (watermarks.sender() != null
          && watermarks.strategy().lossBudget().isEmpty()
          && !run.isRehearsal) {
        console.warning("%s has no effect without %s".formatted(Setting.SENDER, Setting.BUDGET));
      }
    }
    if (isAnyLive()) {
      refreshTables();
    }
  }

  private void refreshTables() {
    for (int i = 0; i < endpoints.size(); i++) {
      Optional<InputEndpoint> refreshed = endpoints.get(i).refreshed();
      if (refreshed.isPresent() && TableRefresh.isPossible(plan, plan.inputs().get(i))) {
        endpoints.set(i, refreshed.get());
      } else if (refreshed.isPresent()) {
        console.note(
            "the table "
                + plan.inputs().get(i).name()
                + " is read only once, as more than a join with a live stream depends on its rows; to have it refreshed, move the rest into a view in the database");
      }
    }
  }

  /** The plan without a look at any input, and so without the partitions that files declare. */
  static Plan plan(RunRequest request, RunConfig run) {
    List<InputSpec> specs = new ArrayList<>();
    for (RunRequest.In input : request.inputs()) {
      WatermarkSettings watermarks = input.watermarks().settings(List.of());
      TimeBase replay = input.reading().arrival != null ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME;
      specs.add(
          new InputSpec(
              input.name(),
              watermarks,
              input.isLive(run) ? TimeBase.WALL_CLOCK : replay,
              input.reading().hasEventTime));
    }
    return request.planner().plan(specs, run.strict);
  }

  private Plan planWith(List<List<String>> declared) {
    List<InputSpec> specs = new ArrayList<>();
    for (RunRequest.In input : request.inputs()) {
      specs.add(
          new InputSpec(
              input.name(),
              input.watermarks().settings(declared.get(specs.size())),
              timeBase(input, endpoints.get(specs.size()).isLive()),
              input.reading().hasEventTime));
    }
    return request.planner().plan(specs, run.strict);
  }

  boolean isAnyLive() {
    return endpoints.stream().anyMatch(InputEndpoint::isLive);
  }

  /** Whether every input answers a request to stop by delivering what it has, and then ending. */
  boolean canDrain() {
    return endpoints.stream()
        .allMatch(input -> input.isLive() && input.connector().has(Connector.Capability.DRAIN));
  }

  private TimeBase timeBase(RunRequest.In input, boolean isLive) {
    boolean hasArrivals = input.reading().arrival != null;
    if (isLive) {
      if (hasArrivals) {
        console.warning(
            Setting.ARRIVAL + " is not the clock on live input, where the wall clock is");
      }
      return TimeBase.WALL_CLOCK;
    }
    if (!hasArrivals && input.watermarks().advanceWhenQuiet) {
      console.warning(
          "%s has no effect without a clock; add %s or %s"
              .formatted(Setting.ADVANCE_WHEN_QUIET, Setting.FOLLOW, Setting.ARRIVAL));
    }
    return hasArrivals ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME;
  }

  /**
   * Opens all inputs.
   *
   * @param stop ends the live inputs that can drain
   */
  void open(BooleanSupplier stop) {
    for (InputEndpoint endpoint : endpoints) {
      if (request.inputs().get(opened.size()).watermarks().maxDrift != null
          && !endpoint.connector().has(Connector.Capability.PARTITIONS)) {
        console.warning(
            Setting.MAX_DRIFT + " has no effect on files, which are always read in step");
      }
      open(
          endpoint,
          new ReadContext(
              console.stdin(),
              console,
              stop,
              run.checkpoint != null,
              earlierPosition(opened.size())));
    }
  }

  private void open(InputEndpoint endpoint, ReadContext context) {
    OpenInput input = endpoint.open(new PartitionTable(), context);
    opened.add(input);
    labels.add(input.labels());
  }

  /** Empty for the checkpoint of a job that read it differently, which is refused later. */
  private byte @Nullable [] earlierPosition(int input) {
    if (!request.inputs().get(input).isFollowed(run) || checkpoint.isEmpty()) {
      return null;
    }
    boolean isReadAlike =
        checkpoint.get().readsAlike(request.inputs().get(input).name(), description());
    List<String> ids = request.inputs().stream().map(RunRequest.In::name).toList();
    return isReadAlike
        ? Checkpointer.sourcePositions(checkpoint.get(), ids).get(input)
        : new byte[0];
  }

  /** The rows that no longer existed when they were to be read. */
  List<String> gaps() {
    return sources().stream().flatMap(source -> source.gaps().stream()).toList();
  }

  /**
   * Returns the inputs for a cluster to open. Those without partitions of their own are opened here
   * too, to check them and to learn their columns' names; the runner samples the others.
   */
  List<InputEndpoint> forCluster() {
    ReadContext context =
        new ReadContext(
            console.stdin(),
            console,
            () -> true,
            false,
            checkpoint.isPresent() ? new byte[0] : null);
    List<InputEndpoint> portable = new ArrayList<>();
    for (InputEndpoint endpoint : endpoints) {
      if (endpoint.connector().has(Connector.Capability.PARTITIONS)) {
        labels.add(endpoint::label);
      } else {
        open(endpoint, context);
      }
      portable.add(endpoint.portable());
    }
    return portable;
  }

  OpenInput opened(int input) {
    return opened.get(input);
  }

  List<Source> sources() {
    return opened.stream().map(OpenInput::source).toList();
  }

  List<PartitionTable> partitions() {
    return opened.stream().map(OpenInput::partitions).toList();
  }

  /** What to call a column in results. One given by position gets its name from the header. */
  String label(String column) {
    return request.isGraph() ? column : labels.get(0).apply(column);
  }

  /** The plan, and how each input is read. */
  JobDescription description() {
    JobDescription job = request.planner().describe(plan);
    for (RunRequest.In input : request.inputs()) {
      job = job.with(Subject.input(input.name()), input.reading().description());
    }
    return job;
  }

  @Override
  public void close() {
    opened.forEach(OpenInput::close);
  }
}
