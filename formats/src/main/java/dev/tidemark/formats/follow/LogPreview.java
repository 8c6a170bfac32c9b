package dev.tidemark.formats.follow;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.Input;
import dev.tidemark.formats.bytes.Previewable;
import java.util.Iterator;

/** The present contents of a log's files, one after another, for detecting the log's format. */
public final class LogPreview implements Previewable {
  private final String name;
  private final byte[] firstLines;
  private final FollowedLog log;

  /**
   * @param firstLines whole lines to put before the files, such as a header that they now lack
   */
  public LogPreview(String name, byte[] firstLines, FollowedLog log) {
    this.name = name;
    this.firstLines = firstLines;
    this.log = log;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public ByteSource preview() {
    return new AllFiles();
  }

  private final class AllFiles implements ByteSource {
    private final Iterator<LogFile> files = log.files().iterator();
    private ByteSource text = Input.ofSample(name, firstLines, false).preview();
    private boolean wasRenamed;
    private boolean isInLine;

    @Override
    public int read(byte[] buffer, int offset, int length) {
      int count = text.read(buffer, offset, length);
      while (count == 0 && files.hasNext()) {
        if (wasRenamed && isInLine) {
          buffer[offset] = '\n';
          count = 1;
        } else {
          LogFile file = files.next();
          text.close();
          text = log.preview(file);
          wasRenamed = file.ending() != LogFile.Ending.TRUNCATED;
          count = text.read(buffer, offset, length);
        }
      }
      isInLine = count > 0 ? buffer[offset + count - 1] != '\n' : isInLine;
      return count;
    }

    @Override
    public boolean isCaughtUp() {
      return !files.hasNext() && text.isCaughtUp();
    }

    @Override
    public void close() {
      text.close();
    }
  }
}
