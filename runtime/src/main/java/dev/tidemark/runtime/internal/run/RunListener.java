package dev.tidemark.runtime.internal.run;

import dev.tidemark.engine.internal.Runner;
import dev.tidemark.job.internal.connect.Source;
import java.util.List;
import java.util.Optional;

/** What a front end may do at the steps of a run. All calls come from the thread that runs it. */
public interface RunListener {
  /** Something that is shown while the inputs are read. */
  interface Display extends AutoCloseable {
    @Override
    void close();
  }

  /** The run may never end by itself, so from now on a request to stop should reach it. */
  default void onStoppable() {}

  /** The embedded engine is about to read. The display is closed when it has ended. */
  default Display onReading(List<Source> sources, boolean resultsOnStdout) {
    return () -> {};
  }

  /**
   * The outputs are closed. The summary file is written after this.
   *
   * @param repair empty unless rows were lost that a run over a range would count
   */
  default void onEnd(Runner.Outcome outcome, Optional<Repair> repair) {}
}
