package dev.tidemark.jdbc.internal.write;

import dev.tidemark.jdbc.internal.access.RetryingConnection;
import dev.tidemark.jdbc.internal.access.TableAddress;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.range.ResultKeys.SessionBounds;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Writes results as they come, for a job without checkpoints. Each transaction takes all that has
 * been flushed during the one before, so a trickle is written at once and a flood in large batches.
 */
final class DirectWriter implements ResultWriter {
  private static final int MOST_WAITING_BYTES = 4 * ResultRow.PAGE_BYTES;

  private final TableAddress address;
  private final Schema schema;
  private final RetryingConnection connection;
  private final Notices notices;
  private final ResultTable table;
  private final WritingThread thread = new WritingThread();
  private final List<ResultRow> unflushed = new ArrayList<>();
  private int unflushedBytes;

  /** The rows that the next transaction takes. The lock is this writer. */
  private List<ResultRow> waiting = new ArrayList<>();

  private int waitingBytes;

  /** The transaction before the one that takes the waiting rows, and that one. */
  private Future<Void> previous = CompletableFuture.completedFuture(null);

  private Future<Void> next = previous;

  DirectWriter(
      TableAddress address,
      TableLayout layout,
      @Nullable SessionBounds sessions,
      RetryingConnection connection,
      Notices notices) {
    this.address = address;
    this.connection = connection;
    this.notices = notices;
    schema = layout.schema();
    table =
        connection.transaction(
            "", database -> ResultTable.open(database, address, layout, sessions, notices));
  }

  @Override
  public void write(Batch batch, Selection rows) {
    for (int i = 0; i < rows.size(); i++) {
      ResultRow row = ResultRow.of(schema, batch, rows.row(i));
      unflushed.add(row);
      unflushedBytes += row.estimatedBytes();
      if (unflushedBytes >= ResultRow.PAGE_BYTES) {
        flush();
      }
    }
  }

  @Override
  public void flush() {
    thread.check();
    if (handOver() >= MOST_WAITING_BYTES) {
      thread.await(previous);
    }
  }

  /** Returns how many bytes are waiting. */
  private synchronized int handOver() {
    if (waiting.isEmpty() && !unflushed.isEmpty()) {
      previous = next;
      next = thread.submit(this::writeWaiting);
    }
    waiting.addAll(unflushed);
    waitingBytes += unflushedBytes;
    unflushed.clear();
    unflushedBytes = 0;
    return waitingBytes;
  }

  private synchronized List<ResultRow> takeWaiting() {
    List<ResultRow> taken = waiting;
    waiting = new ArrayList<>();
    waitingBytes = 0;
    return taken;
  }

  private void writeWaiting() {
    List<ResultRow> rows = takeWaiting();
    connection.transaction(
        table.hasKey()
            ? "; a new run replaces the results that were written"
            : "; a new run appends all rows again, which " + Setting.CHECKPOINT + " would prevent",
        database -> {
          table.write(database, rows);
          return true;
        });
    if (connection.wasCommitInDoubt() && !table.hasKey()) {
      notices.warning(
          "the connection was lost during a commit, so "
              + address
              + " may have "
              + Texts.count(rows.size(), "row")
              + " twice; "
              + Setting.CHECKPOINT
              + " would prevent that");
    }
  }

  @Override
  public byte[] position() {
    return new byte[0];
  }

  @Override
  public void sync() {
    thread.awaitAll();
  }

  @Override
  public Optional<Runnable> afterCheckpoint() {
    return Optional.empty();
  }

  @Override
  public void close() {
    try (connection;
        thread) {
      handOver();
    }
  }
}
