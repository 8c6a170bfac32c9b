package dev.tidemark.flink.runner.io;

import dev.tidemark.job.internal.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * Where a job began in its followed files, kept in the checkpoint folder. A run that is killed
 * before Flink's first checkpoint must begin at the same rows, although the files may have been
 * rotated.
 */
record FollowedStart(Path folder) {
  private static final int VERSION = 1;

  private Path file() {
    return folder.resolve("followed-start");
  }

  Optional<FilesSource.Progress> read() throws IOException {
    if (!Files.exists(file())) {
      return Optional.empty();
    }
    return Optional.of(
        Stored.read(
            Files.readAllBytes(file()),
            in -> {
              int version = in.readInt();
              if (version > VERSION) {
                throw Stored.newerFormat(file().toString(), version, VERSION);
              }
              return new FilesSource.Progress(in.readBoolean(), Stored.readBytes(in));
            }));
  }

  void write(FilesSource.Progress start) throws IOException {
    byte[] bytes =
        Stored.toBytes(
            out -> {
              out.writeInt(VERSION);
              out.writeBoolean(start.rehearses());
              Stored.writeBytes(start.state(), out);
            });
    Path partial = Files.createTempFile(folder, "followed-start", ".part");
    Files.write(partial, bytes, StandardOpenOption.SYNC);
    Files.move(partial, file(), StandardCopyOption.ATOMIC_MOVE);
  }
}
