package dev.tidemark.formats.follow;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.formats.bytes.BlockInputStream;
import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.NonBlockingByteSource;
import dev.tidemark.formats.bytes.StreamByteSource;
import dev.tidemark.formats.bytes.StreamDecoder;
import dev.tidemark.job.TidemarkException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.Charset;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The text of one file of a log, as UTF-8. It never ends, since any file may still grow, and a read
 * never blocks. Offsets count from the start of the text, which is after any byte-order mark and
 * any leading zeros. A writer leaves such zeros when it keeps its position in a file that was
 * truncated.
 */
final class LogText {
  private static final long POLL_MILLIS = 10;
  private static final long SEARCH_PADDING_EVERY_MILLIS = 1000;

  private final String name;
  private final LogFile file;
  private final @Nullable Charset charset;

  /** Where the text starts in the file; null if the file has to be unpacked or transcoded. */
  private final @Nullable Long plainStart;

  LogText(String name, LogFile file, @Nullable Charset charset) throws IOException {
    this.name = name;
    this.file = file;
    this.charset = charset;
    try (InputStream content = file.content()) {
      OptionalInt mark = StreamDecoder.markOfPlainUtf8(content, charset);
      plainStart =
          mark.isEmpty() ? null : Math.max(mark.getAsInt(), file.firstNonZero(mark.getAsInt()));
    }
  }

  ByteSource from(long offset) {
    if (plainStart != null) {
      return new Plain(plainStart + offset);
    }
    // Decoders can only wait for bytes, so they get a thread.
    AtomicBoolean caughtUp = new AtomicBoolean();
    StreamByteSource.Opener decoded =
        () -> {
          InputStream text = StreamDecoder.toUtf8(new Waiting(caughtUp), name, charset);
          text.skipNBytes(offset);
          return text;
        };
    return new NonBlockingByteSource(
        new StreamByteSource(name, decoded, false), caughtUp, () -> false);
  }

  /** What there is of the text now. Unlike {@link #from}, it has an end. */
  ByteSource preview() {
    return plainStart != null
        ? from(0)
        : new StreamByteSource(
            name, () -> StreamDecoder.toUtf8(file.content(), name, charset), true);
  }

  /**
   * Holds back zeros at the end, which a writer that allocates its file ahead will overwrite. A
   * single one after a JSON object is that record's end.
   */
  private final class Plain implements ByteSource {
    private long position;
    private long zerosEnd;
    private long nextSearchMillis = Long.MIN_VALUE;
    private boolean isCaughtUp;

    Plain(long position) {
      this.position = position;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
      try {
        int count = file.read(position, buffer, offset, length);
        int written = LogFile.withoutTrailingZeros(buffer, offset, count);
        boolean endsJsonRecord =
            written > 0
                && written == count - 1
                && count < length
                && buffer[offset + written - 1] == '}';
        if (endsJsonRecord || (written == 0 && position < zerosEnd)) {
          written = count;
        }
        isCaughtUp = written == 0 && (count < length || !findsTextAfterZeros());
        file.markSeen(position, buffer, offset, written);
        position += written;
        return written;
      } catch (EOFException e) {
        throw new TidemarkException(
            "a rotated copy of "
                + name
                + " ends in the middle of its compressed data; put a whole copy in its place, or remove it to go on without its rows",
            e);
      } catch (IOException e) {
        throw new TidemarkException("cannot read " + name + ": " + e.getMessage(), e);
      }
    }

    /** Zeros with text after them are what a crash left, and must not stop the reading. */
    private boolean findsTextAfterZeros() throws IOException {
      long now = MonotonicClock.INSTANCE.millis();
      if (now >= nextSearchMillis) {
        nextSearchMillis = now + SEARCH_PADDING_EVERY_MILLIS;
        zerosEnd = file.firstNonZero(position);
      }
      return zerosEnd >= position;
    }

    @Override
    public boolean isCaughtUp() {
      return isCaughtUp;
    }

    @Override
    public void close() {}
  }

  /** The file as a stream whose reads wait for it to grow. */
  private final class Waiting extends BlockInputStream {
    private final AtomicBoolean caughtUp;
    private long position;

    Waiting(AtomicBoolean caughtUp) {
      this.caughtUp = caughtUp;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      while (true) {
        int count = file.read(position, buffer, offset, length);
        caughtUp.set(count == 0);
        if (count > 0) {
          file.markSeen(position, buffer, offset, count);
          position += count;
          return count;
        }
        try {
          Thread.sleep(POLL_MILLIS);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException("stopped following");
        }
      }
    }
  }
}
