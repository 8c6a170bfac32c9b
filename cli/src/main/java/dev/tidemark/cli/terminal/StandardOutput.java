package dev.tidemark.cli.terminal;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output, which notices when the program that reads it has gone, as {@code head} does. */
final class StandardOutput extends FilterOutputStream {
  private volatile boolean hasLostReader;

  StandardOutput(OutputStream out) {
    super(out);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      // Java gives the system's error only as text.
      hasLostReader = String.valueOf(e.getMessage()).contains("pipe");
      throw e;
    }
  }

  boolean hasLostReader() {
    return hasLostReader;
  }
}
