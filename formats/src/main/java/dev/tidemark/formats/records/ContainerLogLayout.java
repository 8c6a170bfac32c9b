package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.formats.bytes.Previewable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The layout of what a container has printed. Its runtime cuts a long line into parts.
 *
 * @param wholeLines the layout of the file's lines: JSON for Docker, and a pattern for CRI
 */
record ContainerLogLayout(Layout wholeLines, List<WantedField> wanted) implements LogLayout {
  private static final int DOCKER_PART_BYTES = 16 << 10;

  static LogLayout of(List<String> lines, LayoutOptions options, List<WantedField> wanted) {
    if (lines.stream().noneMatch(line -> dockerPart(line) != null)) {
      return InnerFieldsLayout.of(
          LogPatterns.CRI.header(),
          wanted,
          outer -> new ContainerLogLayout(new PatternLayout(LogPatterns.CRI, false, outer), outer));
    }
    return InnerFieldsLayout.of(
        Header.of(List.of("log")),
        wanted,
        outer -> new ContainerLogLayout(JsonLayout.of(lines, options, outer), outer));
  }

  /** Log shippers write the same keys, but with each text whole and without its line break. */
  static boolean isDocker(List<String> lines) {
    List<String> likely =
        lines.stream().filter(line -> line.contains("\"log\"") && line.endsWith("}")).toList();
    return 2 * likely.size() > lines.size()
        && likely.stream()
            .map(ContainerLogLayout::dockerPart)
            .anyMatch(
                part ->
                    part != null
                        && (part.isLast() || part.end() - part.start() >= DOCKER_PART_BYTES));
  }

  private static @Nullable LinePart dockerPart(String line) {
    byte[] bytes = line.getBytes(UTF_8);
    return LinePart.ofDocker(bytes, 0, bytes.length);
  }

  @Override
  public RecordScanner newScanner() {
    if (wholeLines instanceof LogLayout cri) {
      return new ContainerLogScanner(cri.newScanner(), false);
    }
    return new ContainerLogScanner(
        ((JsonLayout) wholeLines).newScanner(JsonScanner.Framing.LINES, JsonPath.root(wanted)),
        true);
  }

  @Override
  public void checkFields(Previewable input, Consumer<String> warnings) {
    wholeLines.checkFields(input, warnings);
  }

  @Override
  public boolean hasRecordsInParts() {
    return true;
  }

  @Override
  public String label(int field) {
    return wholeLines.label(field);
  }

  @Override
  public List<String> path(int field, Sample sample) {
    return wholeLines.path(field, sample);
  }

  @Override
  public @Nullable Format format() {
    return wholeLines.format();
  }

  @Override
  public List<String> columnNames() {
    return wholeLines.columnNames();
  }

  @Override
  public Layout with(List<WantedField> others) {
    return new ContainerLogLayout(wholeLines.with(others), others);
  }
}
