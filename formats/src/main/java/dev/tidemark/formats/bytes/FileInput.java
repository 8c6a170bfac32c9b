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
  private final Trail trail;
  private final AtomicLong position = new AtomicLong();

  FileInput(Path file, @Nullable Charset charset, @Nullable BooleanSupplier stop) {
    this.file = file;
    this.charset = charset;
    this.stop = stop;
    this.trail = new Trail(file, charset, stop != null);
  }

  @Override
  public String name() {
    return file.toString();
  }

  @Override
  public ByteSource preview() {
    return new StreamBytes(name(), () -> text(new FileInputStream(file.toFile())), stop != null);
  }

  @Override
  public ByteSource open() {
    if (stop == null) {
      return new StreamBytes(
          name(),
          () -> atStart(text(new Counted(new FileInputStream(file.toFile()), position))),
          false);
    }
    AtomicBoolean caughtUp = new AtomicBoolean();
    return new LiveBytes(new StreamBytes(name(), () -> followed(caughtUp), false), caughtUp, stop);
  }

  private InputStream followed(AtomicBoolean caughtUp) throws IOException {
    return atStart(text(new FollowedFile(file, trail.startFile(), caughtUp, trail::onRestart)));
  }

  private InputStream text(InputStream raw) throws IOException {
    return Decoding.toUtf8(raw, name(), charset);
  }

  /** Plain text is skipped by a seek. What is packed or in another encoding has to be decoded. */
  private InputStream atStart(InputStream text) throws IOException {
    text.skipNBytes(trail.startOffset());
    return text;
  }

  @Override
  public Trail trail() {
    return trail;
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

    @Override
    public long skip(long count) throws IOException {
      long skipped = in.skip(count);
      total.addAndGet(skipped);
      return skipped;
    }
  }
}
