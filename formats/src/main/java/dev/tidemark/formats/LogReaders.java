package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.LogPosition.Place;
import dev.tidemark.formats.follow.FollowedLog;
import dev.tidemark.formats.follow.LogFile;
import dev.tidemark.formats.follow.LogFile.Ending;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The readers of a followed log's files. Each batch comes from the oldest file that has a further
 * row, so a file is read to its end before the next is begun, and late writes to it are still read.
 * A record that a rotation has cut in two is put together again, or else set aside.
 */
final class LogReaders implements AutoCloseable {
  /** How long a renamed file's last line may wait for its end before it is read as it stands. */
  private static final long LINE_END_MILLIS = 5000;

  /** A rotated file is watched for late writes until it has been quiet for this long at least. */
  private static final long WATCH_MILLIS = 60_000;

  private static final int QUIET_FILES_WATCHED = 4;
  private static final int MOST_FILES_WATCHED = 32;

  /** The file that a batch came from, and the place before its first row. */
  record Origin(LogFile file, Place before) {}

  private final String name;
  private final FollowedLog log;
  private final Notices notices;
  private final BlockSizes sizes;
  private final InstantSource clock;
  private final Map<LogFile, LogFileReader> readers = new ConcurrentHashMap<>();

  /** Where to start in files that have no reader yet. */
  private final Map<LogFile, Place> starts = new HashMap<>();

  private boolean isCaughtUp = true;
  private long nextFolderCheckMillis = Long.MIN_VALUE;

  LogReaders(String name, FollowedLog log, Notices notices, BlockSizes sizes, InstantSource clock) {
    this.name = name;
    this.log = log;
    this.notices = notices;
    this.sizes = sizes;
    this.clock = clock;
  }

  void startAt(LogFile file, Place place) {
    starts.put(file, place);
  }

  Place placeIn(LogFile file) {
    LogFileReader reader = readers.get(file);
    return reader != null ? reader.place() : starts.getOrDefault(file, Place.NOT_BEGUN);
  }

  boolean isCaughtUp() {
    return isCaughtUp;
  }

  /** Adds rows of one file to an empty batch. Null if there are none for now. */
  @Nullable Origin read(DetectedFormat reading, EventBatch batch) {
    isCaughtUp = false;
    LogFile previous = null;
    for (LogFile file : log.files()) {
      if ((file.isEmpty() || !file.isOpen()) && !placeIn(file).isBegun()) {
        continue;
      }
      if (!readers.containsKey(file) && !begin(reading, previous, file)) {
        break;
      }
      if (previous != null && hasAbandonedRecord(previous)) {
        return endAbandonedRecord(previous, batch);
      }
      LogFileReader reader = readerOf(file);
      Place before = reader.place();
      reader.read(batch, clock.millis());
      if (!reader.isAtEnd()) {
        return batch.size() > 0 ? new Origin(file, before) : null;
      }
      if (!before.isAtEnd()) {
        log.checkNotOverwritten(file);
      }
      previous = file;
    }
    isCaughtUp = true;
    releaseFinishedFiles();
    return null;
  }

  private LogFileReader readerOf(LogFile file) {
    return requireNonNull(readers.get(file));
  }

  /** Returns false if the file has to show more first. */
  private boolean begin(DetectedFormat reading, @Nullable LogFile previous, LogFile file) {
    Place place = placeIn(file);
    if (!place.isBegun() && previous != null) {
      place = firstPlace(reading, previous, file);
      if (place == null) {
        return false;
      }
    }
    starts.remove(file);
    readers.put(
        file,
        new LogFileReader(
            name, log.text(file, place.offset()), place, reading, notices, sizes, clock.millis()));
    return true;
  }

  /**
   * A file goes on with the header and line number of the one before it, and with its unfinished
   * record if that was cut. Null if that cannot be told yet.
   */
  private @Nullable Place firstPlace(DetectedFormat reading, LogFile previous, LogFile file) {
    LogFileReader before = readerOf(previous);
    byte[] readerState = before.place().readerState();
    boolean brokeOff = before.hasUnfinishedRecord();
    boolean goesOn = brokeOff && previous.ending() == Ending.TRUNCATED;
    boolean awaitsPart =
        brokeOff && reading.layout().hasRecordsInParts() && before.endsWithLineBreak();
    if (awaitsPart && previous.ending() == Ending.RENAMED) {
      goesOn = true;
    } else if (brokeOff && previous.ending() == Ending.RENAMED) {
      Optional<Boolean> startsWhole = startsWithWholeRecord(reading, file, readerState);
      if (startsWhole.isEmpty()) {
        return null;
      }
      goesOn = !startsWhole.get();
    }
    byte[] carried = goesOn ? before.takeUnfinishedRecord() : new byte[0];
    return new Place(
        0, carried, readerState, brokeOff && previous.ending() == Ending.LOST, false, 0);
  }

  /** Empty if the file is the log's last and has no whole line yet. */
  private Optional<Boolean> startsWithWholeRecord(
      DetectedFormat reading, LogFile file, byte[] readerState) {
    RowDecoder decoder = reading.decoder();
    byte[] decoderState = Stored.toBytes(decoder::save);
    try (RecordReader records =
        reading.layout().reader(name, log.preview(file), sizes.bufferBytes())) {
      Stored.fromBytes(readerState, records::restore);
      if (!records.next()) {
        return file.ending() == Ending.NONE ? Optional.empty() : Optional.of(false);
      }
      EventBatch scratch = new EventBatch(decoder.schema());
      if (decoder.decode(records.record(), scratch, scratch.startRow()) == null) {
        return Optional.of(true);
      }
      String excuse = records.excuse();
      return Optional.of(excuse != null && !excuse.equals(Layout.REST_OF_RECORD));
    } finally {
      Stored.fromBytes(decoderState, decoder::restore);
    }
  }

  /** Whether a file ends in half a record that neither its writer nor the next file finishes. */
  private boolean hasAbandonedRecord(LogFile file) {
    LogFileReader reader = readerOf(file);
    boolean mayBeFinished =
        file.ending() == Ending.RENAMED
            && file.canGrow()
            && reader.quietMillis(clock.millis()) < LINE_END_MILLIS;
    return reader.hasUnfinishedRecord() && !mayBeFinished;
  }

  private @Nullable Origin endAbandonedRecord(LogFile file, EventBatch batch) {
    LogFileReader reader = readerOf(file);
    if (file.ending() == Ending.RENAMED && reader.endLastLine()) {
      notices.warning(
          name
              + ": line "
              + reader.line()
              + " ends a rotated file without a line break, and is read as it stands");
      return null;
    }
    Place before = reader.place();
    reader.setAsideUnfinishedRecord(batch, "the file was rotated before this record had ended");
    return new Origin(file, before);
  }

  /** The last file that was begun stays, as the next one goes on from it. */
  private void releaseFinishedFiles() {
    List<LogFile> files = List.copyOf(log.files());
    int lastBegun = files.size() - 1;
    while (lastBegun > 0 && !readers.containsKey(files.get(lastBegun))) {
      lastBegun--;
    }
    long now = clock.millis();
    boolean checksFolder = now >= nextFolderCheckMillis;
    if (checksFolder) {
      nextFolderCheckMillis = now + WATCH_MILLIS;
    }
    for (int i = 0; i < lastBegun; i++) {
      LogFile file = files.get(i);
      LogFileReader reader = readers.get(file);
      int later = files.size() - 1 - i;
      boolean isQuiet = reader == null || reader.quietMillis(now) >= WATCH_MILLIS;
      boolean isFinished =
          !file.canGrow()
              || later > MOST_FILES_WATCHED
              || (isQuiet
                  && (later > QUIET_FILES_WATCHED || (checksFolder && !log.isInFolder(file))));
      if (isFinished && (reader == null || !reader.hasUnfinishedRecord())) {
        Optional.ofNullable(readers.remove(file)).ifPresent(LogFileReader::close);
        starts.remove(file);
        log.release(file);
      }
    }
  }

  void setAsideUnfinishedRecords(EventBatch batch, String problem) {
    for (LogFile file : log.files()) {
      LogFileReader reader = readers.get(file);
      if (reader != null && reader.hasUnfinishedRecord()) {
        reader.setAsideUnfinishedRecord(batch, problem);
      }
    }
  }

  @Override
  public void close() {
    readers.values().forEach(LogFileReader::close);
  }
}
