package dev.tidemark.kafka.internal.source;

import dev.tidemark.formats.Envelope;
import dev.tidemark.formats.MessageDecoder;
import dev.tidemark.formats.MessageSample;
import dev.tidemark.formats.MessageSplitter;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.message.BinaryValues;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.JsonItems;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Decodes records whose values are text, in any layout that a file may have. The sample from which
 * the layout was detected is stored in checkpoints, since retention may remove those records before
 * a restart.
 */
public final class TextDecoder implements RecordDecoder {
  /** Fewer records than this may all be poison, so a failure to read them is not final. */
  static final int LEAST_TELLING_RECORDS = 20;

  private static final int MOST_SAMPLE_BYTES = 1 << 16;

  private final String name;
  private final ReadOptions options;
  private final List<String> header;
  private final Notices notices;
  private final EventBatch scratch;
  private final Envelope envelope;
  private final boolean hasArrivals;
  private final MessageSplitter splitter;
  private final @Nullable BinaryValues schemas;
  private final RecordMetadata metadata = new RecordMetadata();

  /** Null unless a declared table has columns in the key. */
  private final @Nullable KeyColumns keys;

  /** Null unless a tombstone deletes its key's row. */
  private final @Nullable MessageDecoder tombstones;

  private @Nullable MessageDecoder decoder;
  private byte[] state = {};
  private boolean hasWarned;

  public TextDecoder(
      TopicAddress address, ReadOptions reading, RecordShape shape, Notices notices) {
    this.name = "topic " + address.topic();
    this.header = shape.header();
    this.notices = notices;
    keys =
        shape.key() == null
            ? null
            : new KeyColumns(shape.key(), reading, shape.keySchemas(), metadata);
    splitter = shape.newSplitter(reading, false);
    options = splitter.optionsForEvents(keys == null ? reading : keys.optionsForValues());
    schemas = splitter.schemasForEvents();
    envelope = new Envelope(address.topic(), keys == null ? metadata : keys);
    tombstones = keys != null && keys.isUpsert() ? keys.newTombstoneDecoder(envelope) : null;
    scratch = new EventBatch(reading.columns().schema());
    hasArrivals = reading.columns().arrival() != null;
  }

  @Override
  public Schema schema() {
    return scratch.schema();
  }

  @Override
  public boolean prepare(List<byte[]> first, boolean isAll) {
    boolean isTelling = isAll || first.size() >= LEAST_TELLING_RECORDS;
    return decoder != null || prepareWithEvents(splitter.eventsIn(first, name, isTelling), isAll);
  }

  /** As {@link #prepare}, for values that have been split. */
  public boolean prepareWithEvents(List<byte[]> first, boolean isAll) {
    List<byte[]> values = new ArrayList<>();
    int bytes = 0;
    for (byte[] value : first) {
      if (bytes < MOST_SAMPLE_BYTES || values.size() < 2) {
        values.add(value);
        bytes += value.length;
      }
    }
    boolean isWhole = isAll && !values.isEmpty() && values.size() == first.size();
    boolean isFinal = !values.isEmpty() && (isAll || first.size() >= LEAST_TELLING_RECORDS);
    try {
      detect(values, isWhole);
      if (decoder == null && isFinal) {
        detect(values, true);
      }
    } catch (UsageException misfit) {
      UsageException explained = withHintForCsv(misfit, values);
      if (isFinal) {
        throw explained;
      }
      if (!hasWarned) {
        hasWarned = true;
        notices.warning(
            "waiting for more records, as the first cannot be read: " + Texts.messageOf(explained));
      }
    }
    return decoder != null;
  }

  @Override
  public boolean canDecode(FetchedRecord record) {
    return decoder != null || record.valueLength() <= 0 || split(record) != null;
  }

  @Override
  public @Nullable JsonItems split(FetchedRecord record) {
    return record.splitBy(splitter);
  }

  private UsageException withHintForCsv(UsageException misfit, List<byte[]> values) {
    boolean isJson = values.stream().anyMatch(value -> value.length > 0 && value[0] == '{');
    boolean isBinary = new MessageSample(name, values, header, false).isBinary(options.layout());
    return isJson
            || isBinary
            || (schemas != null && values.stream().anyMatch(schemas::accepts))
            || options.layout().dialect() != null
            || !header.isEmpty()
        ? misfit
        : new UsageException(
            Texts.messageOf(misfit)
                + ". CSV values have no header: name their columns with "
                + Setting.HEADER
                + " a,b,c, or give positions",
            misfit);
  }

  private void detect(List<byte[]> values, boolean isWhole) {
    decoder =
        MessageDecoder.detect(
                new MessageSample(name, values, header, isWhole, schemas),
                options,
                envelope,
                notices)
            .orElse(null);
    if (decoder != null) {
      state =
          Stored.toBytes(
              out -> {
                out.writeBoolean(isWhole);
                out.writeInt(values.size());
                for (byte[] value : values) {
                  Stored.writeBytes(value, out);
                }
              });
    }
  }

  /** The sample, and after it what the rows have settled, where later times depend on that. */
  @Override
  public byte[] state() {
    MessageDecoder known = decoder;
    if (known == null || (options.year() == null && options.zone().getRules().isFixedOffset())) {
      return state;
    }
    return Stored.toBytes(
        out -> {
          out.write(state);
          Stored.writeBytes(known.saveRows(), out);
        });
  }

  @Override
  public void restore(byte[] saved) {
    Stored.fromBytes(
        saved,
        in -> {
          boolean isWhole = in.readBoolean();
          List<byte[]> values = new ArrayList<>();
          for (int left = in.readInt(); left > 0; left--) {
            values.add(Stored.readBytes(in));
          }
          detect(values, isWhole);
          if (decoder != null && saved.length > state.length) {
            decoder.restoreRows(Stored.readBytes(in));
          }
        });
  }

  /** Empty until records have shown it. */
  public Optional<TimeColumn> timeColumn() {
    return Optional.ofNullable(decoder).flatMap(MessageDecoder::timeColumn);
  }

  @Override
  public boolean decode(FetchedRecord record, PartitionClock before, EventBatch batch, int row) {
    if (tombstones == null || keys == null || !record.isTombstone()) {
      return decode(record, batch, row);
    }
    if (keys.needsImpliedTime()) {
      OptionalLong time = before.impliedTime(record);
      if (time.isEmpty()) {
        // No version has come from this partition, so there is none to end.
        return false;
      }
      keys.setImpliedTime(time.getAsLong());
    }
    int textEnd = batch.records().text().length();
    batch.records().setOffset(row, record.offset(), textEnd, textEnd);
    return decodeWith(tombstones, keys.decode(record.key()), record, batch, row);
  }

  @Override
  public boolean decode(FetchedRecord record, EventBatch batch, int row) {
    // A record that is still whole and has items to split into has either none or a problem.
    JsonItems items = split(record);
    if ((items != null && items.problem() == null) || (record.isTombstone() && hasChanges())) {
      return false;
    }
    Bytes text = batch.records().text();
    int start = text.length();
    boolean fits = !record.isTombstone() && record.valueLength() <= RecordReader.MAX_RECORD_BYTES;
    if (fits) {
      record.appendValueTo(text);
    }
    batch.records().setOffset(row, record.offset(), start, text.length());
    if (!fits) {
      batch.endMalformedRow(
          record.isTombstone()
              ? "it is a tombstone, which has no value"
              : "its value is longer than the limit of 8 MiB");
      return true;
    }
    if (items != null || decoder == null) {
      batch.endMalformedRow("its value " + (items != null ? items.problem() : "is empty"));
      return true;
    }
    String keyProblem = keys != null && keys.completesValues() ? keys.decode(record.key()) : null;
    return decodeWith(decoder, keyProblem, record, batch, row);
  }

  private boolean hasChanges() {
    return decoder != null ? decoder.hasChanges() : options.layout().format() == Format.DEBEZIUM;
  }

  private boolean decodeWith(
      MessageDecoder messages,
      @Nullable String keyProblem,
      FetchedRecord record,
      EventBatch batch,
      int row) {
    if (keyProblem != null) {
      batch.endMalformedRow(keyProblem);
      return true;
    }
    metadata.set(record);
    envelope.set(
        record.partition(),
        record.offset(),
        record.timestamp(),
        messages.readsKey() ? record.key() : null);
    return messages.decode(batch, row);
  }

  @Override
  public long arrivalOf(FetchedRecord record) {
    if (!hasArrivals) {
      return record.timestamp();
    }
    scratch.clear();
    return decode(record, scratch, scratch.startRow()) && scratch.isEvent(0)
        ? scratch.arrival(0)
        : Long.MIN_VALUE;
  }
}
