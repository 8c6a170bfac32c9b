package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.bytes.Input;
import dev.tidemark.formats.bytes.Trail;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Source;
import dev.tidemark.job.internal.Stored;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One file or pipe as a source. It never waits for live input, and for that reason works out how
 * such input is written only once enough of it has come.
 */
final class FileSource implements Source {
  private static final int MOST_SKIPS_NOTED = 3;
  private static final int SHORTEST_RUN = 32;
  private static final int LONGEST_PAUSE = 255;

  private final Input input;
  private final ReadOptions options;
  private final PartitionTable partitions;
  private final Notices notices;
  private final int bufferBytes;
  private final boolean live;
  private @Nullable Reading reading;
  private @Nullable RecordReader records;
  private int skipsNoted;
  private int runRows = SHORTEST_RUN;
  private int pause;
  private int rowsBeforeNextRun;

  /** Both null unless {@link #keepBookmarks} was called. */
  private @Nullable Trail trail;

  private FileBookmark.@Nullable Between reached;
  private byte @Nullable [] resumedState;
  private int rowsToPassOver;

  FileSource(
      Input input,
      ReadOptions options,
      PartitionTable partitions,
      Notices notices,
      int bufferBytes,
      boolean live) {
    this.input = input;
    this.options = options;
    this.partitions = partitions;
    this.notices = notices;
    this.bufferBytes = bufferBytes;
    this.live = live;
  }

  Input input() {
    return input;
  }

  /**
   * Works out how the input is written, unless that is done or live input has shown too little.
   *
   * @param related another input's time format, as evidence for dates that could be read two ways
   */
  void prepare(@Nullable TimeFormat related) {
    if (reading == null) {
      reading =
          Reading.of(input, options, options.columns().wanted(), related, live, partitions, notices)
              .orElse(null);
    }
  }

  Optional<TimeFormat> timeFormat() {
    return Optional.ofNullable(reading).map(Reading::timeFormat);
  }

  Optional<String> label(int field) {
    return Optional.ofNullable(reading).map(known -> known.layout().label(field));
  }

  void keepBookmarks() {
    trail = requireNonNull(input.trail(), "a pipe has no bookmarks");
  }

  /** A followed file may have been rotated by the next run, which must then find this one. */
  @Override
  public byte[] startPosition() {
    if (!live) {
      return new byte[0];
    }
    FileBookmark.Between start =
        new FileBookmark.Between(requireNonNull(trail).place(), new byte[0]);
    return new FileBookmark(start, start, 0).after(0);
  }

  @Override
  public void resume(byte[] position) {
    Stored.fromBytes(
        position,
        in -> {
          requireNonNull(trail).resume(in);
          resumedState = Stored.readBytes(in);
          rowsToPassOver = in.readInt();
        });
  }

  @Override
  public boolean read(EventBatch batch) {
    prepare(null);
    if (reading == null) {
      return true;
    }
    RowDecoder decoder = reading.decoder();
    RecordReader reader = records == null ? open(reading) : records;
    while (rowsToPassOver > 0) {
      readSome(reader, decoder, batch, rowsToPassOver);
      rowsToPassOver -= batch.size();
      boolean isDry = batch.size() == 0;
      batch.clear();
      if (isDry) {
        return !reader.hasEnded();
      }
    }
    FileBookmark.Between start = reached != null ? reached : between(reader, decoder);
    readSome(reader, decoder, batch, EventBatch.TARGET_ROWS);
    reached = between(reader, decoder);
    if (start != null && reached != null) {
      batch.setBookmark(new FileBookmark(start, reached, batch.size()));
    }
    return batch.size() > 0 || !reader.hasEnded();
  }

  private RecordReader open(Reading known) {
    RecordReader reader = known.layout().reader(input.name(), input.open(), bufferBytes);
    records = reader;
    if (resumedState != null && resumedState.length > 0) {
      Stored.fromBytes(
          resumedState,
          in -> {
            reader.restore(in);
            known.decoder().restore(in);
          });
    }
    return reader;
  }

  private FileBookmark.@Nullable Between between(RecordReader reader, RowDecoder decoder) {
    return trail == null
        ? null
        : new FileBookmark.Between(
            trail.place(),
            Stored.toBytes(
                out -> {
                  reader.save(out);
                  decoder.save(out);
                }));
  }

  private void readSome(RecordReader reader, RowDecoder decoder, EventBatch batch, int mostRows) {
    do {
      readBuffered(reader, decoder, batch, mostRows);
    } while (batch.size() == 0 && reader.refill());
  }

  private void readBuffered(
      RecordReader reader, RowDecoder decoder, EventBatch batch, int mostRows) {
    int from = reader.position();
    try {
      while (batch.size() < mostRows
          && (readRun(reader, decoder, batch, mostRows, from)
              || readRow(reader, decoder, batch, from))) {
        // Each has taken what it could.
      }
    } finally {
      // One copy for all rows; also on a failure, since the rows before it are still judged.
      if (batch.size() > 0) {
        batch.records().text().append(reader.buffer(), from, reader.position() - from);
      }
    }
    if (trail != null) {
      trail.pass(reader.buffer(), from, reader.position());
    }
  }

  /**
   * Runs get longer while they go well, and rarer while they do not, so odd input pays little for
   * them.
   */
  private boolean readRun(
      RecordReader reader, RowDecoder decoder, EventBatch batch, int mostRows, int textOffset) {
    if (rowsBeforeNextRun > 0) {
      rowsBeforeNextRun--;
      return false;
    }
    int rows =
        decoder.decodeRun(
            reader.peekRun(Math.min(runRows, mostRows - batch.size())), batch, textOffset);
    reader.skipRun(rows);
    runRows = Math.max(SHORTEST_RUN, 2 * rows);
    pause = rows > 0 ? 0 : Math.min(2 * pause + 1, LONGEST_PAUSE);
    rowsBeforeNextRun = pause / 2;
    return rows > 0;
  }

  /** Returns false if the buffer holds no further record. */
  private boolean readRow(
      RecordReader reader, RowDecoder decoder, EventBatch batch, int textOffset) {
    if (!reader.nextBuffered()) {
      return false;
    }
    ScannedRecord record = reader.record();
    int row = batch.startRow();
    batch
        .records()
        .set(row, record.line(), record.textStart() - textOffset, record.textEnd() - textOffset);
    String problem = decoder.decode(record, batch, row);
    if (problem == null) {
      return true;
    }
    String excuse = reader.excuse();
    if (excuse == null) {
      batch.endMalformedRow(problem);
    } else if (!excuse.isEmpty() && skipsNoted++ < MOST_SKIPS_NOTED) {
      notices.note(input.name() + ": line " + record.line() + " is " + excuse + ", and is skipped");
    }
    return true;
  }

  boolean isCaughtUp() {
    return records == null || records.isCaughtUp();
  }

  /** For live input that is stopped rather than ended: half a record is set aside, not dropped. */
  void addUnfinishedRecord(EventBatch batch) {
    if (records == null || !records.hasUnfinishedRecord()) {
      return;
    }
    int row = batch.startRow();
    Bytes text = batch.records().text();
    int start = text.length();
    batch.records().set(row, records.appendUnfinishedRecord(text), start, text.length());
    batch.records().setInputName(row, input.name());
    batch.endMalformedRow("the run was stopped before this record had ended");
  }

  @Override
  public void close() {
    if (records != null) {
      records.close();
    }
  }
}
