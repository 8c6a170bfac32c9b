package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.setting.Setting;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Lets a changed job resume if it can and the user has asked for that, and words every refusal.
 *
 * @param folder that of the checkpoints
 */
public record ChangeGate(Path folder, boolean acceptsChanges) {
  /**
   * Changes nothing.
   *
   * @param difference the first between the two jobs; empty only if changes are accepted
   * @param saved may throw a {@link Refusal}
   * @throws UsageException if the job may not resume
   */
  public JobChange pass(
      Optional<String> difference, Supplier<SavedJob> saved, JobDescription now, Plan plan) {
    JobChange change;
    try {
      change = new JobChange(saved.get(), now, plan);
    } catch (Refusal refusal) {
      throw refuse(refusal);
    }
    if (!acceptsChanges) {
      throw refuse(
          difference.orElseThrow(),
          "add " + Setting.ACCEPT_CHANGES + " to resume with what can be kept, ");
    }
    return change;
  }

  public UsageException refuse(Refusal refusal) {
    if (!acceptsChanges) {
      return refuse(refusal.difference, "");
    }
    return refuse(
        refusal.difference + ", and that change cannot be accepted",
        refusal.remedy.isEmpty() ? "" : refusal.remedy + "; otherwise ");
  }

  private UsageException refuse(String difference, String firstRemedy) {
    return new UsageException(
        "the checkpoint in %s is from a different job: %s; %srun the job as it was, or give this one another folder"
            .formatted(folder, difference, firstRemedy));
  }
}
