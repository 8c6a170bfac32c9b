package dev.tidemark.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * The envelope of a generator's snapshot: a magic number, the version, the strategy's text form,
 * the state, and a CRC-32 of all that.
 */
final class SnapshotFormat {
  private static final int MAGIC = 0x544D574D; // "TMWM"

  /** Version 1 differs only in the state of a budget, which tells the two apart by itself. */
  private static final int VERSION = 2;

  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  interface StateWriter {
    void write(DataOutput out) throws IOException;
  }

  interface StateReader<T> {
    T read(DataInput in) throws IOException;
  }

  private SnapshotFormat() {}

  static byte[] write(WatermarkStrategy strategy, StateWriter state) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(MAGIC);
      out.writeInt(VERSION);
      byte[] text = strategy.toString().getBytes(UTF_8);
      out.writeInt(text.length);
      out.write(text);
      state.write(out);
      out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    } catch (IOException e) {
      throw new UncheckedIOException("a policy of " + strategy + " could not save its state", e);
    }
    return bytes.toByteArray();
  }

  static <T> T read(byte[] snapshot, WatermarkStrategy strategy, StateReader<T> state) {
    int end = snapshot.length - Integer.BYTES;
    checkEnvelope(snapshot, end);
    try (DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(snapshot, HEADER_BYTES, end - HEADER_BYTES))) {
      String saved = new String(in.readNBytes(in.readInt()), UTF_8);
      if (!saved.equals(strategy.toString())) {
        throw new IllegalArgumentException(
            "the snapshot was taken with the strategy "
                + saved
                + ", but this generator has "
                + strategy
                + "; restore it into a generator with the same strategy");
      }
      T restored = state.read(in);
      if (in.available() > 0) {
        throw new IOException(in.available() + " bytes were left unread");
      }
      return restored;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "the snapshot does not fit " + strategy + "; a policy must restore exactly what it saved",
          e);
    }
  }

  /** The text form of the strategy that took the snapshot. */
  static String strategyOf(byte[] snapshot) {
    checkEnvelope(snapshot, snapshot.length - Integer.BYTES);
    int length = ByteBuffer.wrap(snapshot).getInt(HEADER_BYTES);
    return new String(snapshot, HEADER_BYTES + Integer.BYTES, length, UTF_8);
  }

  private static void checkEnvelope(byte[] snapshot, int end) {
    ByteBuffer buffer = ByteBuffer.wrap(snapshot);
    if (end < HEADER_BYTES || buffer.getInt() != MAGIC) {
      throw new IllegalArgumentException(
          "these bytes are not a watermark snapshot; pass what snapshot() returned");
    }
    int version = buffer.getInt();
    if (version > VERSION) {
      throw new IllegalArgumentException(
          "the snapshot has format version "
              + version
              + ", and this release reads up to "
              + VERSION
              + "; upgrade Tidemark");
    }
    if (buffer.getInt(end) != checksum(snapshot, end)) {
      throw new IllegalArgumentException(
          "the snapshot is damaged or cut short (its checksum differs); restore an earlier one");
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
