package dev.tidemark.formats;

import dev.tidemark.core.ManualClock;
import dev.tidemark.formats.folder.Folder;
import dev.tidemark.formats.folder.FolderOptions;
import dev.tidemark.job.internal.data.EventBatch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;

/** Writes a folder and reads it by hand, on a clock of its own. It can be killed and resumed. */
final class FolderRun implements AutoCloseable {
  static final String HEADER = "time,k,v\n";

  private static final ReadOptions OPTIONS = Read.options("time", "k", "v");

  final Read read = new Read(OPTIONS);
  private final ManualClock clock = new ManualClock(1_700_000_000_000L);
  private final Path folder;
  private final boolean isLive;
  private FolderSource source;
  private boolean isStopped;
  private boolean hasEnded;
  private final ReadProgress progress = new ReadProgress(read);

  FolderRun(Path folder, boolean isLive) {
    this.folder = folder;
    this.isLive = isLive;
  }

  static String row(int key) {
    return "2024-01-01T00:00:00Z," + key + ",12345\n";
  }

  static String piece(int... keys) {
    StringBuilder text = new StringBuilder(HEADER);
    for (int key : keys) {
      text.append(row(key));
    }
    return text.toString();
  }

  FolderRun append(String name, String text) throws IOException {
    return append(name, text.getBytes(StandardCharsets.UTF_8));
  }

  FolderRun append(String name, byte[] bytes) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.resolveSibling("."));
    Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    Files.setLastModifiedTime(file, FileTime.fromMillis(after(1).clock.millis()));
    return this;
  }

  FolderRun replace(String name, String text) throws IOException {
    Files.write(folder.resolve(name), new byte[0]);
    return append(name, text);
  }

  FolderRun start() {
    open(null);
    progress.saved = source.startPosition();
    return this;
  }

  private void open(byte[] earlier) {
    hasEnded = false;
    source =
        new FolderSource(
            Folder.of(folder.toString(), FolderOptions.DEFAULT),
            OPTIONS,
            read.partitions,
            read,
            new BlockSizes(1 << 8, 1 << 7, 1, 0),
            isLive ? new FollowOptions(() -> isStopped, clock, earlier) : null);
    source.prepare(null);
    source.keepBookmarks();
  }

  /** Reads one batch, and returns its size. */
  int step() {
    EventBatch batch = new EventBatch(source.schema());
    hasEnded = !source.read(batch);
    return progress.add(batch);
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** Lets a listing come due, and reads all that can be read then. */
  FolderRun catchUp() {
    after(250);
    while (step() > 0) {
      Thread.onSpinWait();
    }
    return this;
  }

  FolderRun after(long millis) {
    clock.advanceTo(clock.millis() + millis);
    return this;
  }

  int rowsInBatch() {
    return progress.rowsInBatch;
  }

  FolderRun checkpoint(int rowsLeftOut) {
    progress.checkpoint(rowsLeftOut);
    return this;
  }

  byte[] saved() {
    return progress.saved;
  }

  /** Forgets the rows since the checkpoint, as an engine does. */
  FolderRun kill() {
    source.close();
    progress.forgetRowsSinceCheckpoint();
    return this;
  }

  FolderRun resume() {
    return resume(progress.saved);
  }

  FolderRun resume(byte[] position) {
    open(position);
    source.resume(position);
    return this;
  }

  FolderRun stop() {
    isStopped = true;
    catchUp();
    EventBatch batch = new EventBatch(source.schema());
    source.addUnfinishedRecords(batch);
    read.add(batch);
    return this;
  }

  List<String> gaps() {
    return source.gaps();
  }

  /** The key of each whole row; any other row as it was read. */
  List<String> keys() {
    return read.rows.stream()
        .map(row -> row.replaceAll("^2024-01-01[^|]*\\|(\\d+)\\|12345$", "$1"))
        .toList();
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
    }
  }
}
