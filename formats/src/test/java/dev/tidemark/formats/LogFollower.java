package dev.tidemark.formats;

import dev.tidemark.core.ManualClock;
import dev.tidemark.job.internal.data.EventBatch;
import java.nio.file.Path;
import java.util.List;

/** Follows a log by hand, on a clock of its own, and can be killed and resumed. */
final class LogFollower implements AutoCloseable {
  final ManualClock clock = new ManualClock(0);
  final Read read;
  private final ReadOptions options;
  private final Path path;
  private LogSource source;
  private boolean isStopped;
  private final ReadProgress progress;

  LogFollower(Path path) {
    this(path, Read.options("time", "k", "v"));
  }

  LogFollower(Path path, ReadOptions options) {
    this.options = options;
    read = new Read(options);
    progress = new ReadProgress(read);
    this.path = path;
    source = open();
    source.prepare(null);
    progress.saved = source.startPosition();
  }

  private LogSource open() {
    LogSource opened =
        new LogSource(
            path,
            options,
            read.partitions,
            read,
            new BlockSizes(1 << 10, 1 << 8, 4, 0),
            () -> isStopped,
            clock);
    opened.keepBookmarks();
    return opened;
  }

  /** Reads one batch, and returns its size. */
  int step() {
    clock.advanceTo(clock.millis() + 10);
    EventBatch batch = new EventBatch(source.schema());
    source.read(batch);
    return progress.add(batch);
  }

  LogFollower catchUp() {
    while (step() > 0 || !source.isCaughtUp()) {
      Thread.onSpinWait();
    }
    return this;
  }

  LogFollower after(long millis) {
    clock.advanceTo(clock.millis() + millis);
    return this;
  }

  int rowsInBatch() {
    return progress.rowsInBatch;
  }

  LogFollower checkpoint(int rowsLeftOut) {
    progress.checkpoint(rowsLeftOut);
    return this;
  }

  /** Forgets the rows since the checkpoint, as an engine does. */
  void kill() {
    source.close();
    progress.forgetRowsSinceCheckpoint();
  }

  LogFollower resume() {
    return resume(progress.saved);
  }

  LogFollower resume(byte[] position) {
    source = open();
    source.awaitResume(position);
    source.resume(position);
    return this;
  }

  LogFollower stop() {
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
        .map(row -> row.replaceAll("^2023-11-1[^|]*\\|(\\d+)\\|12345$", "$1"))
        .toList();
  }

  @Override
  public void close() {
    source.close();
  }
}
