package dev.tidemark.runtime.internal.script;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.ReadContext;
import dev.tidemark.job.internal.connect.SampledInput;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.WindowConfig;
import dev.tidemark.runtime.internal.connect.Console;
import dev.tidemark.runtime.internal.run.RunRequest;
import dev.tidemark.sql.CompiledScript;
import dev.tidemark.sql.ScriptSource;
import dev.tidemark.sql.syntax.ScriptText;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The input that the command line names, as the table {@code input} of a query. */
final class GivenInput {
  private final RunRequest.In input;
  private final WindowConfig windows;
  private final List<DataType.Field> columns;
  private final @Nullable String timeColumn;

  /** Reads a sample, and says in a note which types it shows. */
  GivenInput(JobConfig config, Console console, BooleanSupplier stop) {
    input = new RunRequest.In(Job.INPUT, config.input(), config.watermarks());
    windows = config.windows();
    InputConfig reading = input.reading();
    input.limitToRange(config.run(), reading.zone);
    if (input.watermarks().hasStrategy()) {
      reading.check();
    } else {
      if (reading.time.isBlank()) {
        reading.time = reading.connector().defaultTimeColumn().orElse("");
      }
      reading.checkDeclared();
    }
    SampledInput sample =
        input
            .endpoint(config.run(), config.client())
            .sample(new ReadContext(console.stdin(), console, stop, false, null));
    reading.sampled = sample.endpoint();
    columns = sample.columns();
    timeColumn = reading.time.isBlank() ? null : columns.get(sample.timeColumn()).name();
    console.note(
        "by a sample, the table input has the columns "
            + columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", "))
            + "; a later value that does not fit is malformed");
  }

  RunRequest.In input() {
    return input;
  }

  /** Without a delay the table has no event time, and only a query that needs one is refused. */
  ScriptSource sourceOf(ScriptText text) {
    ScriptSource timed = sourceOf(text, timeColumn);
    if (input.watermarks().hasStrategy() || input.watermarks().isOptional || timeColumn == null) {
      return timed;
    }
    ScriptSource timeless = sourceOf(text, null);
    try {
      CompiledScript unused = CompiledScript.of(timeless);
    } catch (UsageException needsTime) {
      CompiledScript unused = CompiledScript.of(timed); // Reports any other mistake.
      input.watermarks().requireStrategy(windows); // Throws the error that asks for a delay.
    }
    return timeless;
  }

  private ScriptSource sourceOf(ScriptText text, @Nullable String time) {
    return new ScriptSource(
        text, new ScriptSource.GivenTable(Job.INPUT, columns, time, input.reading().zone));
  }
}
