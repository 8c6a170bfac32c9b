package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import java.util.List;

record PatternLayout(LinePattern pattern, List<WantedField> wanted) implements Layout {
  PatternLayout {
    for (WantedField field : wanted) {
      if (pattern.header().positionOf(field) == Header.ABSENT) {
        throw field.notFound(pattern.description(), pattern.header().names(), "");
      }
    }
  }

  @Override
  public RecordReader reader(String name, ByteSource bytes, int bufferBytes) {
    RecordScanner scanner = new PatternScanner(pattern, pattern.header().positionsOf(wanted));
    return new RecordReader(name, bytes, bufferBytes, scanner, wanted.size(), 1);
  }

  @Override
  public String label(int field) {
    return pattern.header().labelOf(wanted.get(field));
  }
}
