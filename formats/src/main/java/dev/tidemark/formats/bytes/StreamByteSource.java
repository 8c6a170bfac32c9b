package dev.tidemark.formats.bytes;

import dev.tidemark.job.TidemarkException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** An input stream as a {@link ByteSource}. */
public final class StreamByteSource implements ByteSource {
  public interface Opener {
    InputStream open() throws IOException;
  }

  private final String name;
  private final Opener opener;
  private final int atEnd;
  private @Nullable InputStream stream;
  private boolean isCaughtUp;

  /**
   * @param opener called at the first read, since opening a pipe and telling its encoding can block
   * @param mayGrow whether the stream's end is only the end for now
   */
  public StreamByteSource(String name, Opener opener, boolean mayGrow) {
    this.name = name;
    this.opener = opener;
    this.atEnd = mayGrow ? 0 : END;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    try {
      if (stream == null) {
        stream = opener.open();
      }
      int count = stream.read(buffer, offset, length);
      isCaughtUp = count < 0 && atEnd != END;
      return count < 0 ? atEnd : count;
    } catch (EOFException e) {
      if (atEnd != END) {
        return atEnd;
      }
      throw new TidemarkException(
          name + " ends in the middle of its compressed data; fetch a whole copy of it", e);
    } catch (ZipException e) {
      throw new TidemarkException(
          name
              + " is damaged, and rows after the damage are missing ("
              + e.getMessage()
              + "); fetch a whole copy of it",
          e);
    } catch (IOException e) {
      throw new TidemarkException("cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  @Override
  public boolean isCaughtUp() {
    return isCaughtUp;
  }

  @Override
  public void close() {
    try {
      if (stream != null) {
        stream.close();
      }
    } catch (IOException e) {
      throw new TidemarkException("cannot close " + name + ": " + e.getMessage(), e);
    }
  }
}
