package dev.tidemark.runtime.internal.connect;

import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.formats.output.TableContents;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.WindowNode;
import java.io.Serializable;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One output of a run: what it holds, and where it goes. */
public record OutputTable(TableContents contents, OutputEndpoint endpoint) implements Serializable {
  /** This table in a job with that history, which may leave even a count empty. */
  public OutputTable after(JobHistory history, Plan plan) {
    if (!(contents instanceof TableContents.Results results)) {
      return this;
    }
    WindowNode window = (WindowNode) plan.outputs().get(results.output()).input();
    AggregateHistory aggregates = history.aggregates().get(window.id());
    if (aggregates == null) {
      return this;
    }
    Set<Integer> columns =
        IntStream.range(0, window.aggregates().size())
            .filter(aggregates::mayBeEmpty)
            .mapToObj(index -> window.firstAggregateColumn() + index)
            .collect(Collectors.toSet());
    return new OutputTable(new TableContents.WithEmptyValues(contents, columns), endpoint);
  }
}
