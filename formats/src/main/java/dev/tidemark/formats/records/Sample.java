package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.formats.bytes.WithoutPadding;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The first bytes of an input, from which its layout is detected.
 *
 * @param isWhole whether the input ends with them
 */
public record Sample(String name, Bytes bytes, boolean isWhole) {
  private static final int LEAST_BYTES = 1 << 16;
  private static final int LEAST_LINES = 8;
  private static final int KEPT_LINES = 32;

  public static Sample of(Previewable input) {
    Bytes bytes = new Bytes();
    byte[] chunk = new byte[LEAST_BYTES];
    try (ByteSource preview = new WithoutPadding(input.preview())) {
      while (!isEnough(bytes)) {
        int count = preview.read(chunk, 0, chunk.length);
        if (count <= 0) {
          return new Sample(input.name(), bytes, count == ByteSource.END);
        }
        bytes.append(chunk, 0, count);
        breakLinesAfterJson(bytes, bytes.length() - count);
      }
    }
    return new Sample(input.name(), bytes, false);
  }

  /** A NUL after an object ends a record as a line break does. */
  private static void breakLinesAfterJson(Bytes bytes, int from) {
    byte[] text = bytes.array();
    for (int at = Math.max(from, 1); text[0] == '{' && at < bytes.length(); at++) {
      if (text[at] == 0 && text[at - 1] == '}') {
        text[at] = '\n';
      }
    }
  }

  private static boolean isEnough(Bytes bytes) {
    if (bytes.length() < LEAST_BYTES) {
      return false;
    }
    int at = 0;
    for (int line = 0; line < LEAST_LINES && at <= bytes.length(); line++) {
      at = LineEnds.end(bytes.array(), at, bytes.length()) + 1;
    }
    return at <= bytes.length() || bytes.length() > RecordReader.MAX_RECORD_BYTES;
  }

  /** The first whole lines: few enough for a checkpoint, and enough to tell the layout again. */
  public byte[] firstText(Layout layout) {
    if (layout instanceof JsonLayout json && json.records() != null && !json.onePerLine()) {
      // Half a document would spoil the text that a preview puts after it.
      return "{\n}\n".getBytes(UTF_8);
    }
    int end = 0;
    for (int line = 0; line < layout.firstLine() + KEPT_LINES; line++) {
      if (endOfLine(end) == bytes.length()) {
        break;
      }
      end = nextLine(end);
    }
    return Arrays.copyOf(bytes.array(), end == 0 ? bytes.length() : end);
  }

  /** Whether the input has shown nothing but white space. */
  public boolean isBlank() {
    return bytes.length() < LEAST_BYTES && !LineEnds.hasText(bytes.array(), 0, bytes.length());
  }

  /** Whether live input has yet to deliver enough to fill a sample. */
  boolean isGrowing() {
    return !isWhole && bytes.length() < LEAST_BYTES;
  }

  /** The starts of the first few lines that are neither blank nor comments. */
  List<String> firstLines() {
    return lines(Integer.MAX_VALUE)
        .filter(line -> !line.startsWith("#"))
        .limit(LEAST_LINES)
        .toList();
  }

  /** Those of the lines that {@link #firstText} surely keeps, comments too. */
  List<String> keptLines() {
    return lines(KEPT_LINES).toList();
  }

  /** The starts of all lines that are not blank. */
  List<String> allLines() {
    return lines(Integer.MAX_VALUE).toList();
  }

  private Stream<String> lines(int most) {
    return IntStream.iterate(0, start -> start < bytes.length(), this::nextLine)
        .limit(most)
        .filter(start -> endOfLine(start) < bytes.length() || !isGrowing())
        .mapToObj(
            start ->
                Texts.decode(bytes.array(), start, Math.min(endOfLine(start), start + LEAST_BYTES))
                    .strip())
        .filter(line -> !line.isEmpty());
  }

  private int endOfLine(int start) {
    return LineEnds.end(bytes.array(), start, bytes.length());
  }

  private int nextLine(int start) {
    int end = endOfLine(start);
    boolean isCrLf =
        end + 1 < bytes.length() && bytes.array()[end] == '\r' && bytes.array()[end + 1] == '\n';
    return end + (isCrLf ? 2 : 1);
  }
}
