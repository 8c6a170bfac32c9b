package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.bytes.Input;
import dev.tidemark.formats.bytes.Trail;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.formats.records.Sample;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.formats.time.TimeDetector;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Source;
import dev.tidemark.job.internal.Stored;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One file or pipe as a source. It never waits for live input, and for that reason works out how
 * such input is written only once enough of it has come.
 */
final class FileSource implements Source {
  private static final int MOST_SKIPS_NOTED = 3;

  private record Reading(Layout layout, TimeFormat timeFormat, RowDecoder decoder) {}

  private final Input input;
  private final ReadOptions options;
  private final PartitionTable partitions;
  private final Notices notices;
  private final int bufferBytes;
  private final boolean live;
  private @Nullable Reading reading;
  private @Nullable RecordReader records;
  private int skipsNoted;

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
      List<WantedField> wanted = options.columns().wanted();
      Layout.detect(Sample.of(input), options.layout(), wanted, this::couldBeTime)
          .ifPresent(layout -> prepare(layout, related));
    }
  }

  private boolean couldBeTime(String text) {
    TimeFormat given = options.timeFormat();
    return given == null
        ? TimeDetector.couldBeTime(text)
        : given.newParser(options.zone(), warning -> {}).parse(text) != TimeParser.UNREADABLE;
  }

  private void prepare(Layout layout, @Nullable TimeFormat related) {

    layout.checkFields(input, notices::warning);
    Columns columns = options.columns();
    Survey survey = new Survey(input, layout, options, notices);
    TimeFormat time = options.timeFormat();
    if (time == null) {
      time = survey.timeFormat(Columns.TIME_FIELD, "--time-format", related, live).orElse(null);
      if (time == null) {
        return;
      }
    }

    TimeFormat arrival = Objects.requireNonNullElse(options.arrivalFormat(), time);
    if (columns.arrival() != null
        && options.arrivalFormat() == null
        && options.timeFormat() == null) {
      arrival =
          survey.timeFormat(columns.arrivalField(), "--arrival-format", time, live).orElse(time);
    }
    NumberReader[] numbers = new NumberReader[columns.values().size()];
    for (int value = 0; value < numbers.length; value++) {
      numbers[value] = survey.numberReader(columns.valueField(value));
    }
    layout.notes().forEach(note -> notices.note(input.name() + ": " + note));
    RowDecoder decoder =
        new RowDecoder(
            columns,
            layout,
            time.newParser(options.zone(), notices::warning),
            arrival.newParser(options.zone(), notices::warning),
            numbers,
            new TextFields(partitions, notices));
    reading = new Reading(layout, time, decoder);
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
    if (resumedState != null) {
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
      while (batch.size() < mostRows && reader.nextBuffered()) {
        readRow(reader, decoder, batch, from);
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

  private void readRow(RecordReader reader, RowDecoder decoder, EventBatch batch, int textOffset) {
    ScannedRecord record = reader.record();
    int row = batch.startRow();
    batch
        .records()
        .set(row, record.line(), record.textStart() - textOffset, record.textEnd() - textOffset);
    String problem = decoder.decode(record, batch, row);
    if (problem == null) {
      return;
    }
    String excuse = reader.excuse();
    if (excuse == null) {
      batch.endMalformedRow(problem);
    } else if (!excuse.isEmpty() && skipsNoted++ < MOST_SKIPS_NOTED) {
      notices.note(input.name() + ": line " + record.line() + " is " + excuse + ", and is skipped");
    }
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
