package dev.tidemark.job.internal.connect;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One kind of input and output, such as files or Kafka topics. It has no state. */
public interface Connector {
  /**
   * What holds for every address of a connector. What depends on the address or the options, such
   * as being live, is answered by the endpoint.
   */
  enum Capability {
    /** An address is a path in this machine's file system. */
    LOCAL_PATHS,

    /** An input has partitions of its own, and separate readers can each read some of them. */
    PARTITIONS,

    /** On a request to stop, a live input delivers the rows that it already has, and then ends. */
    DRAIN,

    /** With checkpoints, readers of an output see rows only when a transaction commits them. */
    COMMIT,
    /** With checkpoints, an output's rows are held back until a checkpoint has them. */
    WRITE_AFTER_CHECKPOINT
  }

  Set<Capability> capabilities();

  default boolean has(Capability capability) {
    return capabilities().contains(capability);
  }

  /** What messages call one of its inputs or outputs, such as "file". */
  String noun();

  /** The column with the event time if the user names none. */
  default Optional<String> defaultTimeColumn() {
    return Optional.empty();
  }

  /** Refuses addresses with nothing to read, if that can be known without asking a server. */
  default void checkReadable(List<String> addresses) {}

  /**
   * Describes one stream, and touches nothing.
   *
   * @throws dev.tidemark.job.UsageException if an address is not well formed, or an option does not
   *     apply
   */
  InputEndpoint input(List<String> addresses, Options options);

  /**
   * Describes one output, and touches nothing.
   *
   * @throws dev.tidemark.job.UsageException if the address is not well formed
   */
  OutputEndpoint output(String address, Options options);

  /**
   * Prepares to write, and touches nothing.
   *
   * @param outputs all of a run's outputs that this connector made, in the same order in every run
   */
  OutputSession newSession(List<OutputEndpoint> outputs, OutputStream stdout, Notices notices);

  /**
   * For one that can {@link Capability#WRITE_AFTER_CHECKPOINT}: whether, at that position of one
   * output, rows still wait in that checkpoint folder.
   */
  default boolean hasWaitingRows(byte[] position, Path checkpoints) {
    return false;
  }
}
