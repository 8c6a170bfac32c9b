package dev.tidemark.formats.output;

import dev.tidemark.formats.bytes.ResumePoint;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A file that a run with checkpoints writes exactly once. Rows go into it at once; a restart cuts
 * it back to where it stood at the checkpoint, and writes the same rows again.
 */
public final class OutputFile {
  private static final int KNOWN_BY_BYTES = 256;

  private final Path path;

  public OutputFile(Path path) {
    this.path = path;
  }

  /** A device or a pipe cannot be cut back, so it is written like standard output. */
  private boolean canBeCutBack() {
    return Files.isRegularFile(path) || !Files.exists(path);
  }

  /** Where the file ends now. */
  public ResumePoint end() {
    if (!canBeCutBack()) {
      return ResumePoint.START;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      long length = file.length();
      byte[] last = new byte[(int) Math.min(length, KNOWN_BY_BYTES)];
      file.seek(length - last.length);
      file.readFully(last);
      return new ResumePoint(length, last);
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  /** Refuses a file that no longer holds what it held at the checkpoint. It changes nothing. */
  public void check(ResumePoint end) {
    if (!holds(end)) {
      throw new UsageException(
          "the output "
              + path
              + " no longer holds the "
              + Texts.count(end.offset(), "byte")
              + " that had been written at the checkpoint; put it back, or give another checkpoint folder to start from the first row"
              + (Files.exists(path)
                  ? ""
                  : "; " + Setting.ACCEPT_CHANGES + " goes on in a new file"));
    }
  }

  /** Whether it has the bytes that it had before that place. */
  public boolean holds(ResumePoint end) {
    try (InputStream in =
        Files.isRegularFile(path)
            ? new FileInputStream(path.toFile())
            : InputStream.nullInputStream()) {
      return end.seek(in);
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  /** Cuts the file back to a place that has been checked, for writing on from there. */
  public Destination resume(ResumePoint end) {
    if (end.offset() == 0) {
      return Destination.file(path);
    }
    cutBack(end);
    return Destination.continued(path);
  }

  /** Removes all after a place that has been checked. */
  public void cutBack(ResumePoint end) {
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      file.truncate(end.offset());
    } catch (IOException e) {
      throw failure("write", e);
    }
  }

  /** Returns when all that has been written is on disk. Any thread may call it. */
  public void sync() {
    if (canBeCutBack()) {
      try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
        file.force(false);
      } catch (IOException e) {
        throw failure("write", e);
      }
    }
  }

  private TidemarkException failure(String action, IOException e) {
    return new TidemarkException(
        "cannot "
            + action
            + " "
            + path
            + " ("
            + e
            + "); leave the file in place while the job runs, and if the disk is full, free some space",
        e);
  }
}
