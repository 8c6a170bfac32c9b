package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One line of a container's log file, which holds all or part of a line that the container printed.
 *
 * @param stream one bit for standard output, and another for standard error
 * @param start where the printed text starts in the buffer
 * @param isLast whether the printed line ends with this part
 */
record LinePart(int stream, int start, int end, boolean isLast) {
  private static final int STDOUT = 1;
  private static final int STDERR = 2;
  private static final byte[] CRI_STDOUT = " stdout ".getBytes(US_ASCII);
  private static final byte[] CRI_STDERR = " stderr ".getBytes(US_ASCII);

  /** For {@code TIME stdout P text}, where the last part has F for P. Null for any other line. */
  static @Nullable LinePart ofCri(byte[] line, int start, int end) {
    int timeEnd = nextSpace(line, start, end);
    int tag = timeEnd + CRI_STDOUT.length;
    if (tag >= end || (line[tag] != 'P' && line[tag] != 'F')) {
      return null;
    }
    boolean isOutput = Arrays.equals(line, timeEnd, tag, CRI_STDOUT, 0, CRI_STDOUT.length);
    if (!isOutput && !Arrays.equals(line, timeEnd, tag, CRI_STDERR, 0, CRI_STDERR.length)) {
      return null;
    }
    int text = Math.min(nextSpace(line, tag, end) + 1, end);
    return new LinePart(isOutput ? STDOUT : STDERR, text, end, line[tag] == 'F');
  }

  private static int nextSpace(byte[] line, int start, int end) {
    int at = start;
    while (at < end && line[at] != ' ') {
      at++;
    }
    return at;
  }

  /**
   * For {@code {"log":"text","stream":"stdout","time":...}}, where the last part's text ends in a
   * line break. The text keeps its escapes. Null for any other line.
   */
  static @Nullable LinePart ofDocker(byte[] line, int start, int end) {
    JsonValue object = JsonValue.parse(line, start, end);
    Map<String, JsonValue.Member> members = object == null ? Map.of() : object.members();
    JsonValue log = JsonValue.valueOf(members, "log");
    JsonValue stream = JsonValue.valueOf(members, "stream");
    if (log == null || !log.isString() || stream == null || !members.containsKey("time")) {
      return null;
    }
    return new LinePart(
        stream.text().equals("stderr") ? STDERR : STDOUT,
        log.start + 1,
        log.end - 1,
        closesAfterLineBreak(line, log.start, log.end - 1));
  }

  /** Whether a JSON string that lies after {@code start} has its closing quote there, after \n. */
  static boolean closesAfterLineBreak(byte[] json, int start, int quote) {
    if (quote - start < 2 || json[quote] != '"' || json[quote - 1] != 'n') {
      return false;
    }
    int backslashes = 0;
    for (int at = quote - 2; at >= start && json[at] == '\\'; at--) {
      backslashes++;
    }
    return backslashes % 2 == 1;
  }
}
