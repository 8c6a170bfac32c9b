package dev.tidemark.formats.bytes;

import dev.tidemark.job.internal.Bytes;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A stream that can be read only once. What previews take from it is kept for the real read. */
final class PipeInput implements Input {
  /** Enough to show that a first record is over the limit. */
  private static final int MOST_PREVIEWED_BYTES = 9 << 20;

  private static final int CHUNK_BYTES = 1 << 16;

  private final String name;
  private final ByteSource pipe;

  /** The same pipe for previews, which must not use up their limit on NUL bytes. */
  private final ByteSource unpadded;

  private Bytes head = new Bytes();
  private boolean ended;
  private boolean opened;

  PipeInput(
      String name,
      StreamByteSource.Opener raw,
      @Nullable Charset charset,
      @Nullable BooleanSupplier stop) {
    this.name = name;
    AtomicBoolean caughtUp = new AtomicBoolean(true);
    StreamByteSource.Opener watched =
        () -> stop == null ? raw.open() : new Watched(raw.open(), caughtUp);
    ByteSource decoded =
        new StreamByteSource(
            name, () -> StreamDecoder.toUtf8(watched.open(), name, charset), false);
    pipe = stop == null ? decoded : new NonBlockingByteSource(decoded, caughtUp, stop);
    unpadded = new WithoutPadding(pipe, CHUNK_BYTES);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public ByteSource preview() {
    return new FromHead(head) {
      @Override
      int readPastHead(byte[] buffer, int offset, int length) {
        if (opened || head.length() >= MOST_PREVIEWED_BYTES) {
          return 0;
        }
        int count = readPipe(unpadded, buffer, offset, Math.min(length, CHUNK_BYTES));
        if (count > 0) {
          head.append(buffer, offset, count);
          position += count;
        }
        return count;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public ByteSource open() {
    Bytes previewed = head;
    head = new Bytes();
    opened = true;
    return new FromHead(previewed) {
      @Override
      int readPastHead(byte[] buffer, int offset, int length) {
        previewed.clear();
        return readPipe(pipe, buffer, offset, length);
      }

      @Override
      public void close() {
        pipe.close();
      }
    };
  }

  private int readPipe(ByteSource from, byte[] buffer, int offset, int length) {
    int count = ended ? ByteSource.END : from.read(buffer, offset, length);
    ended = count == ByteSource.END;
    return count;
  }

  @Override
  public long size() {
    return UNKNOWN_SIZE;
  }

  @Override
  public long position() {
    return 0;
  }

  private abstract class FromHead implements ByteSource {
    private final Bytes kept;
    int position;

    FromHead(Bytes kept) {
      this.kept = kept;
    }

    abstract int readPastHead(byte[] buffer, int offset, int length);

    @Override
    public int read(byte[] buffer, int offset, int length) {
      int count = Math.min(length, kept.length() - position);
      if (count <= 0) {
        return readPastHead(buffer, offset, length);
      }
      System.arraycopy(kept.array(), position, buffer, offset, count);
      position += count;
      return count;
    }

    @Override
    public boolean isCaughtUp() {
      return pipe.isCaughtUp();
    }
  }

  /** Says when a read is waiting for the writer. */
  private static final class Watched extends FilterInputStream {
    private final AtomicBoolean caughtUp;

    Watched(InputStream in, AtomicBoolean caughtUp) {
      super(in);
      this.caughtUp = caughtUp;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      caughtUp.set(in.available() == 0);
      int count = in.read(buffer, offset, length);
      caughtUp.set(count < 0);
      return count;
    }
  }
}
