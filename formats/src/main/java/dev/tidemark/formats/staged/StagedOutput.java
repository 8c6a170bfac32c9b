package dev.tidemark.formats.staged;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.TableLayout;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run's use of a {@link StagedTarget}, which it writes exactly once. A file is published only
 * after a checkpoint has recorded it as sealed, and a resumed run publishes such files again.
 */
public final class StagedOutput {
  private final StagedTarget target;
  private final Notices notices;
  private @Nullable StagedPosition resumedAt;
  private @Nullable StagedWriter writer;

  /** Touches nothing. */
  public StagedOutput(StagedTarget target, Notices notices) {
    this.target = target;
    this.notices = notices;
  }

  /** The position of an output that a running job gains. It replaces no earlier job's files. */
  public static byte[] newPosition() {
    return Stored.toBytes(StagedPosition.start(null)::save);
  }

  /** Reads what {@link #savePosition} wrote, and returns those bytes. */
  public static byte[] readPosition(DataInput in) throws IOException {
    return Stored.toBytes(StagedPosition.read(in)::save);
  }

  /** Whether rows from before that position may still be in spools. */
  public static boolean hasUnpublishedRows(byte[] position) {
    StagedPosition saved = Stored.read(position, StagedPosition::read);
    return !saved.open().isEmpty() || !saved.sealed().isEmpty();
  }

  /** Reads a position, and refuses an output that has lost rows since. It changes nothing. */
  public void resume(DataInput in) throws IOException {
    StagedPosition position = StagedPosition.read(in);
    Placement placement = target.placement(position, notices);
    Spools spools = new Spools(placement.hiddenFolder(), position.run());
    for (PendingFile file : position.open()) {
      if (!spools.isWhole(file)) {
        throw lost(spools.pathOf(file));
      }
    }
    List<PendingFile> toPublish = new ArrayList<>();
    for (PendingFile file : position.sealed()) {
      if (spools.isWhole(file)) {
        toPublish.add(file);
      } else if (!Files.exists(placement.pathOf(file))) {
        throw lost(placement.pathOf(file));
      }
    }
    resumedAt =
        new StagedPosition(
            position.run(),
            position.inputs(),
            position.nextNumber(),
            position.watermark(),
            position.open(),
            toPublish);
  }

  private UsageException lost(Path file) {
    return new UsageException(
        ("the output %s no longer holds the rows that were in %s at the checkpoint; put that file back,"
                + " or give another checkpoint folder to start from the first row")
            .formatted(target.path(), file));
  }

  public RowWriter open(TableLayout layout) {
    try {
      writer =
          new StagedWriter(
              target,
              layout,
              resumedAt != null ? resumedAt : StagedPosition.start(target.inputs()),
              notices);
      writer.start(resumedAt != null);
      return writer;
    } catch (IOException e) {
      throw target.failure(e);
    }
  }

  public void savePosition(DataOutput out) throws IOException {
    requireNonNull(writer).position().save(out);
  }

  /** Makes all up to the last position survive a power cut. Any thread may call it. */
  public void sync() {
    requireNonNull(writer).sync();
  }

  /** Asked right after {@link #savePosition}: what to run once that checkpoint is durable. */
  public Runnable afterCheckpoint() {
    return requireNonNull(writer).afterCheckpoint();
  }
}
