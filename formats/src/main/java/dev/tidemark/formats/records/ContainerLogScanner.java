package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins the parts of a long line in a container's log, and has the whole line scanned.
 *
 * <p>Lines of the other stream may stand between the parts. The record is then made at its first
 * part by looking ahead, and its later parts are passed over when their turn comes. So the order of
 * times is kept, and a checkpoint needs to hold no text.
 */
final class ContainerLogScanner implements RecordScanner {
  /** A line that is still open after so many others is read as it stands. */
  private static final int MOST_LINES_BETWEEN = 100;

  private final RecordScanner wholeLines;
  private final boolean isDocker;
  private final @Nullable Supplier<BlockScanner> blockScanners;
  private final Bytes joined = new Bytes();

  /** The streams whose next lines, up to a last part, belong to a record that has been made. */
  private int takenStreams;

  private boolean awaitsPart;

  ContainerLogScanner(RecordScanner wholeLines, boolean isDocker) {
    this.wholeLines = wholeLines;
    this.isDocker = isDocker;
    Supplier<BlockScanner> ofJson = wholeLines.blockScanners();
    blockScanners = ofJson == null ? null : () -> new DockerBlockScanner(ofJson.get());
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    awaitsPart = false;
    int end = LineEnds.end(buffer, start, limit);
    if (end == limit && !atEnd) {
      return NEED_MORE;
    }
    boolean isSurelyWhole =
        isDocker && takenStreams == 0 && DockerBlockScanner.endOfText(buffer, start, end) >= 0;
    LinePart part = isSurelyWhole ? null : partOf(buffer, start, end);
    if (part != null && (takenStreams & part.stream()) != 0) {
      takenStreams &= part.isLast() ? ~part.stream() : ~0;
      return LineEnds.skip(buffer, start, limit, atEnd, record);
    }
    if (part == null || part.isLast()) {
      record.rewrittenJson = null;
      return wholeLines.scan(buffer, start, limit, atEnd, record);
    }
    joined.clear();
    joined.append(buffer, start, part.end() - start);
    int recordEnd = appendLaterParts(part.stream(), buffer, end, limit, atEnd);
    if (recordEnd == NEED_MORE) {
      awaitsPart = true;
      return NEED_MORE;
    }
    joined.append(buffer, part.end(), end - part.end());
    scanJoined(record);
    record.textStart = start;
    record.textEnd = recordEnd;
    record.lineBreaks = 1 + LineEnds.countBreaks(buffer, start, recordEnd);
    return LineEnds.after(recordEnd, limit, atEnd);
  }

  private @Nullable LinePart partOf(byte[] buffer, int start, int end) {
    return isDocker ? LinePart.ofDocker(buffer, start, end) : LinePart.ofCri(buffer, start, end);
  }

  /** Returns where the last of the parts that follow each other ends, or {@link #NEED_MORE}. */
  private int appendLaterParts(int stream, byte[] buffer, int firstEnd, int limit, boolean atEnd) {
    int recordEnd = firstEnd;
    int linesBetween = 0;
    for (int end = firstEnd; end < limit && linesBetween < MOST_LINES_BETWEEN; ) {
      int start = end + 1;
      end = LineEnds.end(buffer, start, limit);
      if (end == limit && !atEnd) {
        return NEED_MORE;
      }
      LinePart part = partOf(buffer, start, end);
      if (part == null || part.stream() != stream) {
        linesBetween += end > start ? 1 : 0;
        continue;
      }
      joined.append(buffer, part.start(), part.end() - part.start());
      recordEnd = linesBetween == 0 ? end : recordEnd;
      if (part.isLast()) {
        break;
      }
    }
    takenStreams |= linesBetween > 0 ? stream : 0;
    return recordEnd;
  }

  private void scanJoined(ScannedRecord record) {
    int length = joined.length();
    // Scanners and parsers read a word at a time, and so past the end.
    joined.extend(BlockScanner.SPARE_BYTES);
    joined.truncate(length);
    wholeLines.scan(joined.array(), 0, length, true, record);
    record.rewrittenJson = isDocker ? joined : null;
  }

  @Override
  public @Nullable Supplier<BlockScanner> blockScanners() {
    return takenStreams == 0 ? blockScanners : null;
  }

  @Override
  public @Nullable String excuse(byte[] buffer, ScannedRecord record) {
    return wholeLines.excuse(buffer, record);
  }

  @Override
  public Optional<BrokenInputException> whyUnfinished() {
    if (!awaitsPart) {
      return Optional.empty();
    }
    return Optional.of(
        new BrokenInputException(
            "the parts of the line that starts here pass the limit of %d MiB; remove them"
                .formatted(RecordReader.MAX_RECORD_BYTES >> 20),
            0));
  }

  /** One byte that is mostly 0, as the scanner of JSON saved for Docker's logs in release 0.1.0. */
  @Override
  public void save(DataOutput out) throws IOException {
    out.writeByte(takenStreams);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    takenStreams = in.readByte();
  }
}
