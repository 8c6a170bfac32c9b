package dev.tidemark.flink.runner.outbox;

import dev.tidemark.job.TidemarkException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * The outboxes of one job.
 *
 * @param folder has the same path on every machine
 * @param transactions the start of the job's transactional ids
 * @param resumesSavepoint whether the run before this one was stopped in good order
 */
public record Outboxes(String folder, String transactions, boolean resumesSavepoint)
    implements Serializable {
  Outbox named(String name) {
    return new Outbox(Path.of(folder, name));
  }

  String transactionalIdOf(Outbox outbox) {
    return transactions + "-" + outbox.name();
  }

  /** For a job that has no checkpoint: removes what its earlier runs had not committed. */
  public void startAfresh() throws IOException {
    Files.createDirectories(Path.of(folder));
    try (Stream<Path> outboxes = Files.list(Path.of(folder))) {
      for (Path outbox : outboxes.toList()) {
        if (new Outbox(outbox).lastCommitted() > 0) {
          throw wouldRepeatResults();
        }
      }
    }
    FileUtils.cleanDirectory(Path.of(folder).toFile());
  }

  TidemarkException wouldRepeatResults() {
    return new TidemarkException(
        "the latest checkpoint is missing from "
            + Path.of(folder).getParent()
            + ", and going on without it would repeat results that are already in a topic; restore it, or start again with a new checkpoint folder and a new output topic");
  }
}
