package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import java.util.List;

/** The layout of a log, which one scanner reads from its first line, in a file or a message. */
non-sealed interface LogLayout extends Layout {
  List<WantedField> wanted();

  RecordScanner newScanner();

  @Override
  default RecordReader reader(String name, ByteSource bytes, int bufferBytes) {
    return new RecordReader(name, bytes, bufferBytes, newScanner(), wanted().size(), 1);
  }
}
