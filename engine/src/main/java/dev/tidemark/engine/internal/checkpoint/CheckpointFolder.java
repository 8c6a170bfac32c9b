package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which one run at a time keeps its latest checkpoints. A checkpoint is written under
 * a temporary name, and gets its real one only when it and the outputs that it vouches for are on
 * disk. That wait is on another thread, so the engine goes on meanwhile.
 */
public final class CheckpointFolder implements CheckpointStore, AutoCloseable {
  private static final int KEPT = 3;
  private static final Pattern NAME = Pattern.compile("checkpoint-(\\d{1,18})");

  private final Path folder;
  private final FolderLock lock;

  /** The numbers of the files that are not known to be damaged, oldest first. */
  private final Deque<Long> kept = new ArrayDeque<>();

  private @Nullable Checkpoint latest;
  private long lastNumber;
  private CompletableFuture<Void> publishing = CompletableFuture.completedFuture(null);

  private CheckpointFolder(Path folder, FolderLock lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /**
   * Creates the folder if need be, locks it, and finds its latest whole checkpoint. It changes no
   * checkpoint.
   */
  public static CheckpointFolder open(Path folder, Consumer<String> warnings) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new UsageException(
          folder + " is a file, and checkpoints need a folder; choose another path");
    }
    try {
      CheckpointFolder opened =
          new CheckpointFolder(folder, FolderLock.take(createdFolder(folder)));
      try {
        opened.findLatest(warnings);
      } catch (IOException | RuntimeException e) {
        opened.close();
        throw e;
      }
      return opened;
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  private static TidemarkException unusable(Path folder, IOException e) {
    return new TidemarkException(
        "cannot use the checkpoint folder "
            + folder
            + " ("
            + e
            + "); check the path and its permissions",
        e);
  }

  private static Path createdFolder(Path folder) throws IOException {
    return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
  }

  private void findLatest(Consumer<String> warnings) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      files
          .map(file -> NAME.matcher(String.valueOf(file.getFileName())))
          .filter(Matcher::matches)
          .map(name -> Long.parseLong(name.group(1)))
          .sorted()
          .forEach(kept::add);
    }
    lastNumber = kept.isEmpty() ? 0 : kept.getLast();
    List<String> damaged = new ArrayList<>();
    while (latest == null && !kept.isEmpty()) {
      latest = read(fileOf(kept.getLast())).orElse(null);
      if (latest == null) {
        damaged.add(fileOf(kept.removeLast()).toString());
      }
    }
    if (latest == null && !damaged.isEmpty()) {
      throw new TidemarkException(
          "every checkpoint in "
              + folder
              + " is torn or corrupt; restore the folder from a backup, or remove it to start again from the first row");
    }
    for (String file : damaged) {
      warnings.accept(
          "the checkpoint "
              + file
              + " is torn or corrupt; falling back to "
              + fileOf(kept.getLast()));
    }
  }

  private static Optional<Checkpoint> read(Path file) throws IOException {
    return CheckpointBytes.of(file).parse();
  }

  private Path fileOf(long number) {
    return folder.resolve(
        "checkpoint-" + "0".repeat(Math.max(0, 10 - Long.toString(number).length())) + number);
  }

  /** The checkpoint that was the latest when the folder was opened, of whatever job. */
  public Optional<Checkpoint> found() {
    return Optional.ofNullable(latest);
  }

  @Override
  public Optional<Checkpoint> foundFor(
      JobDescription job, @Nullable TransactionalSink transactions) {
    found().ifPresent(checkpoint -> checkSameJob(checkpoint, job));
    inDoubt().ifPresent(checkpoint -> checkSameJob(checkpoint, job));
    return settle(transactions);
  }

  /** The checkpoint that was being committed when the last run ended, if one was. */
  public Optional<Checkpoint> inDoubt() {
    try {
      return Files.exists(prepared()) ? read(prepared()) : Optional.empty();
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  /** The latest checkpoint of whatever job, which is the one in doubt if its commit happened. */
  public Optional<Checkpoint> settle(@Nullable TransactionalSink transactions) {
    Checkpoint inDoubt = inDoubt().orElse(null);
    if (inDoubt != null
        && transactions != null
        && transactions.wasCommitted(inDoubt.transaction())) {
      try {
        confirm(prepared(), ++lastNumber);
        latest = read(fileOf(lastNumber)).orElseThrow();
      } catch (IOException e) {
        throw unusable(folder, e);
      }
    }
    return found();
  }

  private void checkSameJob(Checkpoint checkpoint, JobDescription job) {
    Optional<String> difference = checkpoint.difference(job);
    if (difference.isPresent()) {
      throw new UsageException(
          "the checkpoint in "
              + folder
              + " is from a different job: "
              + difference.get()
              + "; run the job as it was, or give this one another folder");
    }
  }

  /** The checkpoint is on disk before the commit, but gets its real name only afterwards. */
  @Override
  public void commit(Snapshot snapshot, Runnable syncOutputs, TransactionalSink transactions) {
    writeUnfinished(snapshot, transactions.prepare());
    try {
      makeDurable(syncOutputs);
      Files.move(unfinished(), prepared(), StandardCopyOption.ATOMIC_MOVE);
      syncFolder();
      transactions.commit();
      confirm(prepared(), ++lastNumber);
    } catch (IOException e) {
      throw abandon(e);
    }
  }

  /** Waits until the checkpoint before this one has been published. */
  @Override
  public void write(Snapshot snapshot, Runnable syncOutputs) {
    writeUnfinished(snapshot, "");
    long number = ++lastNumber;
    publishing =
        CompletableFuture.runAsync(
            () -> publish(number, syncOutputs),
            task -> new Thread(task, "tidemark-checkpoint").start());
  }

  private void writeUnfinished(Snapshot snapshot, String transaction) {
    awaitPublished();
    try (OutputStream out = new FileOutputStream(unfinished().toFile())) {
      FormatTwo.write(snapshot, transaction, out);
    } catch (IOException e) {
      throw abandon(e);
    }
  }

  private Path prepared() {
    return folder.resolve("prepared");
  }

  private Path unfinished() {
    return folder.resolve("unfinished");
  }

  private void publish(long number, Runnable syncOutputs) {
    try {
      makeDurable(syncOutputs);
      confirm(unfinished(), number);
    } catch (IOException e) {
      throw abandon(e);
    }
  }

  private void makeDurable(Runnable syncOutputs) throws IOException {
    syncOutputs.run();
    try (FileChannel file = FileChannel.open(unfinished(), StandardOpenOption.WRITE)) {
      file.force(true);
    }
  }

  private void confirm(Path file, long number) throws IOException {
    Files.move(file, fileOf(number), StandardCopyOption.ATOMIC_MOVE);
    syncFolder();
    kept.add(number);
    while (kept.size() > KEPT) {
      Files.deleteIfExists(fileOf(kept.removeFirst()));
    }
  }

  private void syncFolder() throws IOException {
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    } catch (AccessDeniedException onWindows) {
      // A folder cannot be opened there, and its file system journals the rename itself.
    }
  }

  private TidemarkException abandon(IOException cause) {
    try {
      Files.deleteIfExists(unfinished());
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    return new TidemarkException(
        "cannot write a checkpoint in "
            + folder
            + " ("
            + Texts.messageOf(cause)
            + "); nothing is lost: if the disk is full, free some space, and run again to go on from the last checkpoint",
        cause);
  }

  @Override
  public void awaitPublished() {
    CompletableFuture<Void> awaited = publishing;
    publishing = CompletableFuture.completedFuture(null);
    try {
      awaited.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void checkPublishing() {
    if (publishing.isCompletedExceptionally()) {
      awaitPublished();
    }
  }

  @Override
  public void close() {
    try (lock) {
      awaitPublished();
    } catch (IOException e) {
      throw new TidemarkException(
          "cannot unlock the checkpoint folder " + folder + " (" + e + ")", e);
    }
  }
}
