package dev.tidemark.engine.internal;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.StageStatus;
import java.util.List;

/**
 * How a run went.
 *
 * @param ledger of all inputs together
 * @param stages the inputs first
 */
public record RunReport(Ledger ledger, List<InputReport> inputs, List<StageStatus> stages) {
  /** The input with the lowest watermark, which is the one that holds the job back. */
  public InputReport slowest() {
    InputReport slowest = inputs.get(0);
    for (InputReport input : inputs) {
      slowest = input.watermark().compareTo(slowest.watermark()) < 0 ? input : slowest;
    }
    return slowest;
  }
}
