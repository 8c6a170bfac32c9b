package dev.tidemark.engine.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Stored;
import it.unimi.dsi.fastutil.io.FastBufferedOutputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * One checkpoint file that has been found whole.
 *
 * <p>The file is the bytes {@code TMCK}, the format's version as an int, the job's identity, the
 * positions of its inputs and outputs, the engine's state, and the CRC-32C of all that. Every later
 * version keeps the first eight bytes and the last four, so that a newer file is told from a
 * damaged one. The state is streamed in both directions, so a checkpoint takes no second copy in
 * memory.
 */
public final class Checkpoint {
  static final int VERSION = 1;
  private static final int MAGIC = 0x544D434B;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path file;
  private final JobIdentity job;
  private final List<byte[]> positions = new ArrayList<>();
  private final long stateStart;

  private Checkpoint(Path file, DataInputStream in) throws IOException {
    this.file = file;
    byte[] header = Stored.readBytes(in);
    stateStart = 3L * Integer.BYTES + header.length;
    DataInput fields = new DataInputStream(new ByteArrayInputStream(header));
    job = JobIdentity.read(fields);
    for (int left = fields.readInt(); left > 0; left--) {
      positions.add(Stored.readBytes(fields));
    }
  }

  static void write(
      OutputStream target, JobIdentity job, List<byte[]> positions, Stored.StateWriter state)
      throws IOException {
    CRC32C checksum = new CRC32C();
    DataOutputStream out =
        new DataOutputStream(
            new FastBufferedOutputStream(new CheckedOutputStream(target, checksum), BUFFER_BYTES));
    out.writeInt(MAGIC);
    out.writeInt(VERSION);
    Stored.writeBytes(
        Stored.toBytes(
            header -> {
              job.save(header);
              header.writeInt(positions.size());
              for (byte[] position : positions) {
                Stored.writeBytes(position, header);
              }
            }),
        out);
    state.writeTo(out);
    out.flush();
    out.writeInt((int) checksum.getValue());
    out.flush();
  }

  /**
   * Empty if the file is torn or corrupt.
   *
   * @throws UsageException if it is from a newer release
   */
  static Optional<Checkpoint> read(Path file) throws IOException {
    if (!isWhole(file)) {
      return Optional.empty();
    }
    try (DataInputStream in = open(file)) {
      if (in.readInt() != MAGIC) {
        return Optional.empty();
      }
      int version = in.readInt();
      if (version > VERSION) {
        throw Stored.newerFormat(file.toString(), version, VERSION);
      }
      return Optional.of(new Checkpoint(file, in));
    }
  }

  private static boolean isWhole(Path file) throws IOException {
    long covered = Files.size(file) - Integer.BYTES;
    if (covered < 2 * Integer.BYTES) {
      return false;
    }
    CRC32C checksum = new CRC32C();
    byte[] buffer = new byte[BUFFER_BYTES];
    try (DataInputStream in = open(file)) {
      for (long left = covered; left > 0; left -= buffer.length) {
        int count = (int) Math.min(left, buffer.length);
        in.readFully(buffer, 0, count);
        checksum.update(buffer, 0, count);
      }
      return in.readInt() == (int) checksum.getValue();
    }
  }

  private static DataInputStream open(Path file) throws IOException {
    return new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES));
  }

  public JobIdentity job() {
    return job;
  }

  /** As they were given to {@link CheckpointFolder#write}. */
  public List<byte[]> positions() {
    return positions;
  }

  /** For one that {@link CheckpointFolder#commit} wrote, the position of its sink. */
  public String transaction() {
    return new String(positions.get(positions.size() - 1), UTF_8);
  }

  /** Has the state read, which must take exactly the bytes that were written. */
  public void restore(Stored.StateReader state) {
    try (DataInputStream in = open(file)) {
      in.skipNBytes(stateStart);
      state.readFrom(in);
      if (in.readNBytes(Integer.BYTES + 1).length != Integer.BYTES) {
        throw new IOException("more or less was read than had been written");
      }
    } catch (IOException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | NegativeArraySizeException e) {
      throw new TidemarkException(
          "cannot restore "
              + file
              + " ("
              + e
              + "); if a codec or strategy of your own has changed, it must still read what it wrote",
          e);
    }
  }
}
