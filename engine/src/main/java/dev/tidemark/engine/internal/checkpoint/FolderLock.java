package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.UsageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps other runs out of a checkpoint folder. The system releases it however the process ends. */
final class FolderLock implements AutoCloseable {
  /** Closing any channel to a locked file drops the whole process's lock, so none may be opened. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel channel;

  private FolderLock(Path folder, FileChannel channel) {
    this.folder = folder;
    this.channel = channel;
  }

  static FolderLock take(Path folder) throws IOException {
    Path real = folder.toRealPath();
    if (HELD_HERE.add(real)) {
      boolean locked = false;
      FileChannel channel = null;
      try {
        channel =
            FileChannel.open(
                real.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        locked = channel.tryLock() != null;
        if (locked) {
          return new FolderLock(real, channel);
        }
      } finally {
        if (!locked) {
          release(real, channel);
        }
      }
    }
    throw new UsageException(
        "the checkpoint folder "
            + folder
            + " is in use by another run; stop that one first, or give this one its own folder");
  }

  private static void release(Path folder, @Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      HELD_HERE.remove(folder);
    }
  }

  @Override
  public void close() throws IOException {
    if (channel.isOpen()) {
      release(folder, channel);
    }
  }
}
