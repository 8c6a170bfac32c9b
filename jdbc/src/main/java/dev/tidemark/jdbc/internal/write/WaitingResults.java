package dev.tidemark.jdbc.internal.write;

import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Looks at the results that a checkpoint names, without a database. */
public final class WaitingResults {
  private WaitingResults() {}

  /**
   * Whether some may not be in their table yet. A file is deleted once they are.
   *
   * @param position as {@link CheckpointedWriter#position} gave it, or empty for a new output
   */
  public static boolean exist(byte[] position, Path checkpoints) {
    return position.length > 0 && Stored.read(position, in -> exist(in, checkpoints));
  }

  private static boolean exist(DataInput position, Path checkpoints) throws IOException {
    position.readInt(); // The version.
    position.readLong(); // The number of the last file.
    List<ResultFile> files = new ArrayList<>();
    for (int left = position.readInt(); left > 0; left--) {
      files.add(ResultFile.restore(position));
    }
    Path folder = checkpoints.resolve("results-" + position.readUTF());
    return files.stream().anyMatch(file -> Files.exists(folder.resolve(file.name())));
  }
}
