package dev.tidemark.formats.records;

import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layout of log lines that a {@link LinePattern} splits into fields. */
record PatternLayout(LinePattern pattern, boolean isMultiline, List<WantedField> wanted)
    implements LogLayout {
  PatternLayout {
    for (WantedField field : wanted) {
      if (pattern.header().positionOf(field) == Header.ABSENT) {
        boolean meansTime =
            field.equals(wanted.get(0)) && pattern.header().names().contains("time");
        String hint =
            meansTime ? "; try " + Setting.TIME + " time" : pattern.remedyForMissing(field);
        throw field.notFound(pattern.description(), pattern.header().names(), hint);
      }
    }
  }

  /** The layout in which a wanted field may also lie within a group, as {@code message.id} does. */
  static LogLayout of(LinePattern pattern, boolean isMultiline, List<WantedField> wanted) {
    return InnerFieldsLayout.of(
        pattern.header(), wanted, outer -> new PatternLayout(pattern, isMultiline, outer));
  }

  @Override
  public RecordScanner newScanner() {
    String remedy =
        isMultiline || pattern.writer() == LinePattern.Writer.SERVER
            ? ""
            : LineScanner.MAY_CONTINUE;
    return new LineScanner(
        new PatternLineParser(pattern, wanted, remedy), wanted.size(), isMultiline);
  }

  @Override
  public String label(int field) {
    return pattern.header().labelOf(wanted.get(field));
  }

  @Override
  public @Nullable Format format() {
    return null;
  }

  @Override
  public List<String> columnNames() {
    return pattern.header().names();
  }

  @Override
  public Layout with(List<WantedField> others) {
    return new PatternLayout(pattern, isMultiline, others);
  }
}
