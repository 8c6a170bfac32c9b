package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.internal.Stored;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A stored checkpoint that has been found whole, in any format that this release reads. */
public sealed interface Checkpoint extends SavedState permits FormatOne, FormatTwo {
  /** The first way in which that job differs from the one that was saved, as a clause. */
  Optional<String> difference(JobDescription job);

  /** Empty for format 1, which has {@link #sentences} instead. */
  Optional<JobDescription> description();

  /** For format 1, what it says of its job, by what each sentence is about. */
  default Map<String, List<String>> sentences() {
    return Map.of();
  }

  /** Reads the start of one node's state. Empty for format 1, which cannot find that. */
  default <T> Optional<T> peek(String id, Stored.Parser<T> parser) {
    return Optional.empty();
  }

  /** Whether the saved job read that input as this one does, so that its position fits. */
  boolean readsAlike(String input, JobDescription job);

  /** The partitions that the saved job declared for that input. */
  List<String> declaredPartitions(String input);

  /** A checkpoint of that snapshot that is stored nowhere. */
  static Checkpoint inMemory(Snapshot snapshot, String transaction) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      FormatTwo.write(snapshot, transaction, bytes);
      return new FormatTwo(CheckpointBytes.of(bytes.toByteArray()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
