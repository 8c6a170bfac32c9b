package dev.tidemark.flink.runner.wire;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.KafkaException;

/** Errors that a restart cannot mend, so that the job ends with them at once. */
public final class Failures {
  private Failures() {}

  public static RuntimeException lasting(TidemarkException failure) {
    return new SuppressRestartsException(failure);
  }

  /** An error keeps Kafka's own as its cause only if it may pass, as a timeout may. */
  public static RuntimeException lastingUnlessKafkas(TidemarkException failure) {
    return ExceptionUtils.findThrowable(failure, KafkaException.class).isPresent()
        ? failure
        : lasting(failure);
  }

  public static RuntimeException savedByNewerRelease() {
    return lasting(
        new UsageException(
            "the checkpoint is from a newer Tidemark; upgrade Tidemark, or start again with another folder"));
  }
}
