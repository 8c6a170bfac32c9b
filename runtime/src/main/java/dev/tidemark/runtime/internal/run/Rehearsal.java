package dev.tidemark.runtime.internal.run;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunControl;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.job.internal.connect.OpenInput;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.runtime.internal.config.ClientConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.connect.Console;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * A job on a sample of its inputs, for advice: each is read to its present end, and no output and
 * no checkpoint is touched.
 */
public final class Rehearsal {
  /** Takes the inputs one after the other, in the order of the request's. */
  public interface Reader {
    void read(Plan plan, RunRequest.In input, OpenInput opened);
  }

  private final RunRequest request;
  private final RunConfig run = new RunConfig();
  private final ClientConfig client;
  private final Console console;

  public Rehearsal(RunRequest request, ClientConfig client, Console console) {
    this.request = request;
    this.client = client;
    this.console = console;
    run.isRehearsal = true;
    for (RunRequest.In input : request.inputs()) {
      input.reading().follow = false;
      input.reading().topic.untilEnd = true;
    }
  }

  /** Whether the inputs can be read more than once, which a pipe cannot. */
  public boolean canRepeat() {
    return request.inputs().stream().allMatch(input -> input.endpoint(run, client).canResume());
  }

  /** Gives the reader each input that has event times. */
  public void read(Reader reader) {
    try (RunInputs inputs = open()) {
      for (int i = 0; i < request.inputs().size(); i++) {
        RunRequest.In input = request.inputs().get(i);
        if (input.reading().hasEventTime) {
          reader.read(inputs.plan, input, inputs.opened(i));
        }
      }
    }
  }

  /**
   * Runs the job with its own watermarks.
   *
   * @param sink for the results and the rows that are set aside; asked for once the inputs are open
   */
  public RunReport run(Supplier<Sink> sink) {
    try (RunInputs inputs = open()) {
      RunControl control = new RunControl(MonotonicClock.INSTANCE, () -> false, null, engine -> {});
      return Runner.run(inputs.plan, inputs.partitions(), inputs.sources(), sink.get(), control)
          .report();
    }
  }

  /** The rows of that input that are late if it has that delay in place of its own strategy. */
  public long lateRows(RunRequest.In input, Duration delay) {
    return runWith(input, input.watermarks().withDelay(delay)).ledger().late();
  }

  /** How that input fares with those watermarks in place of its own. */
  public InputReport runWith(RunRequest.In input, WatermarkConfig watermarks) {
    List<RunRequest.In> inputs = new ArrayList<>(request.inputs());
    int index = inputs.indexOf(input);
    inputs.set(index, new RunRequest.In(input.name(), input.reading(), watermarks));
    RunRequest changed = new RunRequest(inputs, request.planner(), request.outputs());
    return new Rehearsal(changed, client, console).run(() -> Sink.NONE).inputs().get(index);
  }

  private RunInputs open() {
    RunInputs inputs = new RunInputs(request, run, client, console, null);
    try {
      inputs.open(() -> false);
      return inputs;
    } catch (RuntimeException e) {
      inputs.close();
      throw e;
    }
  }
}
