package dev.tidemark.formats.bytes;

/**
 * Text without the NUL bytes at the starts of its lines, for samples. A log has them where its
 * writer kept its position after a truncation, and there may be gigabytes of them.
 */
public final class WithoutPadding implements ByteSource {
  private final ByteSource text;
  private final int keptOfEachRun;
  private boolean isAtLineStart = true;
  private long run;

  public WithoutPadding(ByteSource text) {
    this(text, 0);
  }

  /** For text that is also read as rows, where a few NULs may be part of a quoted cell. */
  WithoutPadding(ByteSource text, int keptOfEachRun) {
    this.text = text;
    this.keptOfEachRun = keptOfEachRun;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    while (true) {
      int count = text.read(buffer, offset, length);
      int kept = offset;
      for (int at = offset; at < offset + count; at++) {
        byte b = buffer[at];
        run = b == 0 && isAtLineStart ? run + 1 : 0;
        isAtLineStart = run > 0 || b == '\n' || b == '\r';
        if (run <= keptOfEachRun) {
          buffer[kept++] = b;
        }
      }
      if (count <= 0 || kept > offset) {
        return count <= 0 ? count : kept - offset;
      }
    }
  }

  @Override
  public boolean isCaughtUp() {
    return text.isCaughtUp();
  }

  @Override
  public void close() {
    text.close();
  }
}
