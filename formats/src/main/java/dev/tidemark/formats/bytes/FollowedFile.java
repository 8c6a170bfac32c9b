package dev.tidemark.formats.bytes;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A file that never ends: a read waits for it to grow. When the file is renamed away and replaced,
 * or emptied in place, reading goes on from the start of the new contents.
 */
final class FollowedFile extends BlockInputStream {
  private static final long POLL_MILLIS = 10;
  private static final int REMEMBERED_BYTES = 64;

  private static final byte[] UTF8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final Path path;
  private final BiConsumer<Long, @Nullable Object> onRestart;
  private final AtomicBoolean caughtUp;
  private FileChannel file;
  private @Nullable Object identity;
  private long position;

  /** The text so far, from all of the files. */
  private long delivered;

  /** The bytes just before the position. If they change, the file was emptied and written anew. */
  private byte[] lastRead = new byte[0];

  /**
   * @param first the file to start in, which may be one that the path was rotated to
   * @param onRestart hears how much text had been delivered when new contents begin, and their file
   *     key
   */
  FollowedFile(
      Path path, Path first, AtomicBoolean caughtUp, BiConsumer<Long, @Nullable Object> onRestart)
      throws IOException {
    this.path = path;
    this.caughtUp = caughtUp;
    this.onRestart = onRestart;
    identity = Files.readAttributes(first, BasicFileAttributes.class).fileKey();
    file = FileChannel.open(first);
  }

  /** Only for bytes that are known to be there. */
  @Override
  public long skip(long count) throws IOException {
    position += count;
    delivered += count;
    ByteBuffer last = ByteBuffer.allocate((int) Math.min(position, REMEMBERED_BYTES));
    file.read(last, position - last.capacity());
    lastRead = last.array();
    return count;
  }

  /**
   * Offsets within a file are counted after its byte-order mark. The first file's is dropped in
   * decoding; a later one's stays in the text.
   */
  private void countMark() throws IOException {
    ByteBuffer start = ByteBuffer.allocate(UTF8_MARK.length);
    file.read(start, 0);
    if (Arrays.equals(start.array(), UTF8_MARK)) {
      if (delivered == 0) {
        delivered -= UTF8_MARK.length;
      } else {
        onRestart.accept(delivered + UTF8_MARK.length, identity);
      }
    }
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (true) {
      // Looked for before the read, so that whatever the old file got until then is not missed.
      BasicFileAttributes successor = successor();
      boolean rewritten = isRewritten();
      int count = rewritten ? 0 : file.read(ByteBuffer.wrap(buffer, offset, length), position);
      if (count > 0) {
        caughtUp.set(false);
        if (position == 0) {
          countMark();
        }
        position += count;
        delivered += count;
        int end = offset + count;
        lastRead = Arrays.copyOfRange(buffer, Math.max(offset, end - REMEMBERED_BYTES), end);
        return count;
      }
      if (successor == null && !rewritten) {
        caughtUp.set(true);
        pause();
      } else if (startOver(successor)) {
        buffer[offset] = '\n';
        return 1;
      }
    }
  }

  /** The file now at the path, once its writer has moved over to it. */
  private @Nullable BasicFileAttributes successor() throws IOException {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      return Objects.equals(now.fileKey(), identity) || now.size() == 0 ? null : now;
    } catch (NoSuchFileException betweenRenameAndCreate) {
      return null;
    }
  }

  private boolean isRewritten() throws IOException {
    ByteBuffer now = ByteBuffer.allocate(lastRead.length);
    file.read(now, position - lastRead.length);
    return !now.flip().equals(ByteBuffer.wrap(lastRead));
  }

  /** Returns whether the old contents broke off within a line, which must not join the next. */
  private boolean startOver(@Nullable BasicFileAttributes successor) throws IOException {
    if (successor != null) {
      file.close();
      file = FileChannel.open(path);
      identity = successor.fileKey();
    }
    int last = lastRead.length == 0 ? '\n' : lastRead[lastRead.length - 1];
    position = 0;
    lastRead = new byte[0];
    boolean brokeOff = last != '\n' && last != '\r' && last != 0;
    delivered += brokeOff ? 1 : 0;
    onRestart.accept(delivered, identity);
    return brokeOff;
  }

  private static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped following");
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
