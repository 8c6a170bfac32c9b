package dev.tidemark.runtime.internal.cluster;

import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.plan.JobDefinition;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.runtime.internal.connect.OutputTable;
import java.io.Serializable;
import java.util.List;

/**
 * All that a cluster needs to know to run a job.
 *
 * @param inputs in the order of the job's
 * @param tables first those of the job's outputs, in their order
 */
public record ClusterJob(
    JobDefinition job,
    List<InputEndpoint> inputs,
    List<OutputTable> tables,
    Inheritance inheritance)
    implements Serializable {
  /** A job that has never changed. */
  public ClusterJob(JobDefinition job, List<InputEndpoint> inputs, List<OutputTable> tables) {
    this(job, inputs, tables, Inheritance.NONE);
  }

  public ClusterJob inheriting(Inheritance inherited) {
    if (inherited.history().isEmpty()) {
      return this;
    }
    Plan plan = job.bind();
    return new ClusterJob(
        job,
        inputs,
        tables.stream().map(table -> table.after(inherited.history(), plan)).toList(),
        inherited);
  }

  /** Whether several subtasks can share that input. One reader takes all the others, in step. */
  public boolean isReadInParallel(int input) {
    return inputs.get(input).connector().has(Connector.Capability.PARTITIONS);
  }
}
