package dev.tidemark.formats.records;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The layout of lines of {@code key=value} pairs.
 *
 * @param columnNames the keys in the sample, in the order in which they first appear
 */
record LogfmtLayout(List<String> columnNames, boolean isMultiline, List<WantedField> wanted)
    implements OptionalFieldsLayout {
  /** Bounds the columns of a log whose prose or ids look like keys. */
  private static final int MOST_KEYS = 1000;

  static LogfmtLayout of(Sample sample, boolean isMultiline, List<WantedField> wanted) {
    return new LogfmtLayout(keysIn(sample.allLines()), isMultiline, wanted);
  }

  static List<String> keysIn(List<String> lines) {
    Set<String> keys = new LinkedHashSet<>();
    for (String line : lines) {
      if (line.startsWith("#")) {
        continue;
      }
      if (LogfmtPairs.leadingTime(line) != null) {
        keys.add(LogfmtParser.LEADING_TIME);
      }
      for (LogfmtPairs pairs = new LogfmtPairs(line); pairs.next() && keys.size() < MOST_KEYS; ) {
        keys.add(pairs.key());
      }
    }
    return List.copyOf(keys);
  }

  @Override
  public RecordScanner newScanner() {
    String remedy = isMultiline ? "" : LineScanner.MAY_CONTINUE;
    return new LineScanner(new LogfmtParser(labels(), remedy), wanted.size(), isMultiline);
  }

  @Override
  public Format format() {
    return Format.LOGFMT;
  }

  @Override
  public Layout with(List<WantedField> others) {
    return new LogfmtLayout(columnNames, isMultiline, others);
  }
}
