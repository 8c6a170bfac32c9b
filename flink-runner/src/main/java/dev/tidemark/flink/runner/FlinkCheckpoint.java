package dev.tidemark.flink.runner;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Stored;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;

/** One of Flink's checkpoints or savepoints, as far as the client looks into it. */
final class FlinkCheckpoint {
  private final Path folder;
  private final Collection<OperatorState> operators;

  FlinkCheckpoint(Path folder) {
    this.folder = folder;
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Files.newInputStream(folder.resolve("_metadata"))))) {
      operators =
          Checkpoints.loadCheckpointMetadata(
                  in, FlinkCheckpoint.class.getClassLoader(), "file:" + folder.toAbsolutePath())
              .getOperatorStates();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** If so, the job was stopped in good order, with all its results delivered. */
  boolean isSavepoint() {
    return folder.getFileName().toString().startsWith("savepoint-");
  }

  boolean hasFinishedOperators() {
    return operators.stream().anyMatch(OperatorState::isFullyFinished);
  }

  /** The one element of that list state of that operator, which holds arrays of bytes. */
  Optional<byte[]> bytesOf(String uid, String stateName) {
    OperatorID id = new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
    for (OperatorState operator : operators) {
      if (operator.getOperatorID().equals(id)) {
        return operator.getStates().stream()
            .map(OperatorSubtaskState::getManagedOperatorState)
            .flatMap(Collection::stream)
            .flatMap(handle -> read(handle, stateName).stream())
            .findFirst();
      }
    }
    return Optional.empty();
  }

  private Optional<byte[]> read(OperatorStateHandle handle, String stateName) {
    OperatorStateHandle.StateMetaInfo state =
        handle.getStateNameToPartitionOffsets().get(stateName);
    if (state == null || state.getOffsets().length == 0) {
      return Optional.empty();
    }
    try (FSDataInputStream in = handle.openInputStream()) {
      in.seek(state.getOffsets()[0]);
      return Optional.of(Stored.readBytes(new DataInputStream(in)));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private TidemarkException unreadable(IOException cause) {
    return new TidemarkException(
        "cannot read %s (%s), so a change cannot be checked against it; restore it from a backup"
            .formatted(folder, cause),
        cause);
  }
}
