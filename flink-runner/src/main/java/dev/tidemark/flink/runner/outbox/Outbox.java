package dev.tidemark.flink.runner.outbox;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The folder of one writer's batches. Each file's name starts with a batch's number: {@code
 * 7.RANDOM.records} holds the records, {@code 7.prepared} says that their commit may have begun,
 * and {@code 7.committed} that it is done. The last of those outlives the cluster's own memory of
 * it.
 */
record Outbox(Path folder) {
  private static final String PREPARED = ".prepared";
  private static final String COMMITTED = ".committed";

  String name() {
    return folder.getFileName().toString();
  }

  /** The random part keeps an attempt that Flink has given up on away from its successor's file. */
  Path newFile(long number) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
      sync(folder.resolve(".."));
    }
    return folder.resolve(number + "." + UUID.randomUUID() + ".records");
  }

  /** 0 if there is none. */
  long lastCommitted() throws IOException {
    return files().stream()
        .filter(file -> file.toString().endsWith(COMMITTED))
        .mapToLong(Outbox::numberOf)
        .max()
        .orElse(0);
  }

  boolean isPrepared(long number) {
    return Files.exists(folder.resolve(number + PREPARED));
  }

  void markPrepared(long number) throws IOException {
    Files.write(folder.resolve(number + PREPARED), new byte[0]);
    sync();
  }

  /** Also removes the records of that batch, and all that is older. */
  void markCommitted(long number) throws IOException {
    Path receipt = folder.resolve(number + COMMITTED);
    Files.move(folder.resolve(number + PREPARED), receipt, StandardCopyOption.ATOMIC_MOVE);
    sync();
    for (Path file : files()) {
      if (numberOf(file) <= number && !file.equals(receipt)) {
        Files.deleteIfExists(file);
      }
    }
  }

  private List<Path> files() throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.getFileName().toString().matches("\\d{1,18}\\..*")).toList();
    }
  }

  private static long numberOf(Path file) {
    String name = file.getFileName().toString();
    return Long.parseLong(name, 0, name.indexOf('.'), 10);
  }

  /** Makes the names of its files durable. */
  void sync() throws IOException {
    sync(folder);
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    } catch (AccessDeniedException onWindows) {
      // A folder cannot be opened there, and its file system journals names by itself.
    }
  }
}
