package dev.tidemark.formats.bytes;

import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A regular file, which a preview simply opens again. */
final class FileInput implements Input {
  private final Path file;
  private final @Nullable Charset charset;
  private final @Nullable BooleanSupplier stop;
  private final AtomicLong position = new AtomicLong();

  FileInput(Path file, @Nullable Charset charset, @Nullable BooleanSupplier stop) {
    this.file = file;
    this.charset = charset;
    this.stop = stop;
  }

  @Override
  public String name() {
    return file.toString();
  }

  @Override
  public ByteSource preview() {
    return decoded(() -> new FileInputStream(file.toFile()), stop != null);
  }

  @Override
  public ByteSource open() {
    if (stop == null) {
      return decoded(() -> new Counted(new FileInputStream(file.toFile()), position), false);
    }
    AtomicBoolean caughtUp = new AtomicBoolean();
    return new LiveBytes(decoded(() -> new FollowedFile(file, caughtUp), false), caughtUp, stop);
  }

  private ByteSource decoded(StreamBytes.Opener raw, boolean mayGrow) {
    return new StreamBytes(name(), () -> Decoding.toUtf8(raw.open(), name(), charset), mayGrow);
  }

  @Override
  public long size() {
    return stop == null ? file.toFile().length() : UNKNOWN_SIZE;
  }

  @Override
  public long position() {
    return position.get();
  }

  private static final class Counted extends FilterInputStream {
    private final AtomicLong total;

    Counted(InputStream in, AtomicLong total) {
      super(in);
      this.total = total;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      total.addAndGet(Math.max(count, 0));
      return count;
    }
  }
}
