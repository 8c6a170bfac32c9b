package dev.tidemark.jdbc.internal.write;

import dev.tidemark.jdbc.internal.access.RetryingConnection;
import dev.tidemark.jdbc.internal.access.TableAddress;
import dev.tidemark.jdbc.internal.sql.Database;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.range.ResultKeys.SessionBounds;
import java.io.DataInput;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each result exactly once. Results wait in a file in the checkpoints' folder, and go to the
 * table only when a checkpoint that names the file is durable. So the table never has what a
 * resumed job would make again, and the {@link OutputControl} says which files a resumed job must
 * still write. No checkpoint depends on the database, so any number of tables can be written beside
 * a topic's transaction.
 */
final class CheckpointedWriter implements ResultWriter {
  private static final int VERSION = 1;

  private final Schema schema;
  private final RetryingConnection connection;
  private final ResultTable table;
  private final Path checkpoints;
  private final WritingThread thread = new WritingThread();

  /** The finished files that are not known to be in the table, oldest first. */
  private final Deque<ResultFile> unwritten = new ConcurrentLinkedDeque<>();

  private OutputControl control;
  private long lastNumber;
  private ResultFile.@Nullable Writer current;

  CheckpointedWriter(
      TableAddress address,
      TableLayout layout,
      @Nullable SessionBounds sessions,
      RetryingConnection connection,
      Path checkpoints,
      byte[] position,
      Notices notices) {
    this.connection = connection;
    this.checkpoints = checkpoints;
    schema = layout.schema();
    control =
        position.length == 0
            ? newControl(address)
            : new OutputControl(Stored.read(position, this::restore), address);
    long written = connection.transaction("", this::lastWritten);
    if (written > lastNumber) {
      startOver(address, layout, notices);
    }
    table =
        connection.transaction(
            "", database -> ResultTable.open(database, address, layout, sessions, notices));
    writeUpTo(lastNumber);
    deleteFiles();
  }

  private static OutputControl newControl(TableAddress address) {
    return new OutputControl(UUID.randomUUID().toString(), address);
  }

  /** Refuses a database that has less than the checkpoint relies on. */
  private long lastWritten(Database database) throws SQLException {
    OutputControl.createIfMissing(database);
    long written = control.lastWritten(database);
    if (written < lastNumber - unwritten.size()
        || (written > 0 && database.table(control.address().table()).isEmpty())) {
      throw control.lostResults();
    }
    return written;
  }

  /** The job resumes from a checkpoint that is older than the last, which may have been damaged. */
  private void startOver(TableAddress address, TableLayout layout, Notices notices) {
    String problem = address + " has results from after the checkpoint";
    if (layout.key().isEmpty()) {
      throw new UsageException(
          problem
              + ", which resuming would append again; restore the latest checkpoint, or start again with another table and folder");
    }
    notices.warning(problem + "; they are replaced as they are made again");
    deleteFiles();
    control = newControl(address);
    unwritten.clear();
    lastNumber = 0;
  }

  private Path folder() {
    return checkpoints.resolve("results-" + control.id());
  }

  @Override
  public void write(Batch batch, Selection rows) {
    try {
      for (int i = 0; i < rows.size(); i++) {
        if (current == null) {
          current = new ResultFile.Writer(folder(), lastNumber + 1);
        }
        current.add(ResultRow.of(schema, batch, rows.row(i)));
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  @Override
  public void flush() {
    thread.check();
  }

  @Override
  public byte[] position() {
    try {
      if (current != null) {
        unwritten.add(current.finish());
        current = null;
        lastNumber++;
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    List<ResultFile> files = new ArrayList<>(unwritten);
    return Stored.toBytes(
        out -> {
          out.writeInt(VERSION);
          out.writeLong(lastNumber);
          out.writeInt(files.size());
          for (ResultFile file : files) {
            file.save(out);
          }
          out.writeUTF(control.id());
        });
  }

  /** Returns the control's id. */
  private String restore(DataInput in) throws IOException {
    int version = in.readInt();
    if (version != VERSION) {
      throw Stored.newerFormat("the position of a database output", version, VERSION);
    }
    lastNumber = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      unwritten.add(ResultFile.restore(in));
    }
    return in.readUTF();
  }

  @Override
  public void sync() {
    for (ResultFile file : unwritten) {
      force(folder().resolve(file.name()));
      force(folder());
      force(checkpoints);
    }
  }

  private void force(Path path) {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    } catch (NoSuchFileException | AccessDeniedException ignored) {
      // The table has taken the file meanwhile, or this is a folder on Windows.
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** The job waits for the write before, so that a slow database does not let files pile up. */
  @Override
  public Optional<Runnable> afterCheckpoint() {
    long covered = lastNumber;
    return unwritten.isEmpty()
        ? Optional.empty()
        : Optional.of(
            () -> {
              thread.awaitAll();
              Future<Void> unused = thread.submit(() -> writeUpTo(covered));
            });
  }

  private void writeUpTo(long number) {
    for (ResultFile file = unwritten.peek();
        file != null && file.number() <= number;
        file = unwritten.peek()) {
      write(file);
      unwritten.remove();
      delete(folder().resolve(file.name()));
    }
  }

  private void write(ResultFile file) {
    connection.transaction(
        "; nothing is lost, as the results wait with the checkpoint",
        database -> {
          try {
            if (control.advanceTo(database, file.number())) {
              file.forEachPage(folder(), page -> table.write(database, page));
            }
            return true;
          } catch (IOException e) {
            throw unusable(e);
          }
        });
  }

  /** Those that are left hold results from after the checkpoint, which the job makes again. */
  private void deleteFiles() {
    if (Files.isDirectory(folder())) {
      try (Stream<Path> files = Files.list(folder())) {
        files.forEach(this::delete);
      } catch (IOException e) {
        throw unusable(e);
      }
    }
  }

  private void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private TidemarkException unusable(IOException cause) {
    return new TidemarkException(
        "cannot use "
            + folder()
            + ", where the results for "
            + control.address()
            + " wait ("
            + cause
            + "); free some space if the disk is full, or restore the folder, and run again",
        cause);
  }

  /** No checkpoint names the file that is still open. */
  @Override
  public void close() {
    try (connection;
        thread) {
      if (current != null) {
        delete(folder().resolve(current.finish().name()));
        current = null;
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }
}
