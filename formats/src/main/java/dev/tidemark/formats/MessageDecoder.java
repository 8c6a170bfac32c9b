package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.formats.message.MalformedValueException;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.MessageScanner;
import dev.tidemark.formats.records.Sample;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.RecordTexts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decodes messages, such as a topic's records, into rows. They may have any layout and any time or
 * number format that a file may. Beside the fields of its value, a message has the columns of its
 * {@link Envelope}.
 */
public final class MessageDecoder {
  public static final String TIMESTAMP = "record:timestamp";
  public static final String KEY = "record:key";
  public static final long NO_TIMESTAMP = -1;

  static final String FRAMED =
      "starts with the id of a schema; give the registry with " + Setting.SCHEMA_REGISTRY;

  private final MessageScanner scanner;
  private final @Nullable SchemaMessages schemas;
  private final SchemaMessages.@Nullable Scanner bySchema;
  private final RowDecoder decoder;
  private final byte[] headerRow;

  /** For each field: a column of the envelope, or empty for a field of the value. */
  private final String[] ofEnvelope;

  private final @Nullable TimeColumn timeColumn;
  private final Envelope envelope;
  private final boolean usesEnvelope;
  private final boolean isTimedByEnvelope;
  private final boolean readsKey;
  private final boolean followsKeyPaths;
  private final boolean hasChanges;
  private final Bytes scratch = new Bytes();

  /**
   * @param known null if the values are not looked at
   */
  private MessageDecoder(
      @Nullable DetectedFormat known,
      byte[] headerRow,
      @Nullable SchemaMessages schemas,
      ReadOptions options,
      Envelope envelope,
      Notices notices) {
    Columns columns = options.columns();
    this.schemas = schemas;
    this.headerRow = headerRow;
    this.envelope = envelope;
    ofEnvelope =
        columns.wanted().stream()
            .map(field -> isOfEnvelope(field.reference()) ? field.reference() : "")
            .toArray(String[]::new);
    scanner = new MessageScanner(known == null ? null : known.layout(), ofEnvelope.length);
    hasChanges = known != null && known.layout().format() == Format.DEBEZIUM;
    bySchema =
        schemas != null && known != null && (hasChanges || known.layout().format() == Format.JSON)
            ? schemas.newScanner(options, EnvelopeColumns.inValue(columns), scanner, hasChanges)
            : null;
    decoder =
        known == null ? EnvelopeColumns.withoutValues(options, envelope, notices) : known.decoder();
    usesEnvelope = Arrays.stream(ofEnvelope).anyMatch(column -> !column.isEmpty());
    isTimedByEnvelope = isTimedByEnvelope(columns);
    DeclaredRows declared = columns.declared();
    List<String> asked = new ArrayList<>(Arrays.asList(ofEnvelope));
    if (declared != null) {
      declared.fieldsWithTime().forEach(field -> asked.add(field.name()));
    }
    followsKeyPaths = asked.stream().anyMatch(Envelope::isPathIntoKey);
    readsKey = followsKeyPaths || asked.contains(KEY);
    boolean hasMetadataTime =
        declared != null
            && declared.time() instanceof DeclaredRows.TimeField time
            && time.field().isMetadata();
    timeColumn =
        known == null || isTimedByEnvelope || hasMetadataTime
            ? TimeColumn.RECORD_TIMESTAMP
            : known.timeColumn();
  }

  /**
   * Works out how the messages are written. Empty if the sample has not shown enough yet.
   *
   * @param envelope which the caller sets for each message before it is decoded
   * @throws UsageException if the options do not fit the sample
   */
  public static Optional<MessageDecoder> detect(
      MessageSample sample, ReadOptions options, Envelope envelope, Notices notices) {
    if (sample.schemas() == null) {
      return detect(sample, null, resolve(options, sample), envelope, notices);
    }
    return SchemaMessages.of(sample, options.layout())
        .flatMap(
            schemas -> {
              ReadOptions forText = schemas.optionsForText(options);
              ReadOptions resolved =
                  options.columns().mayHaveTimeInParts()
                      ? resolve(forText, schemas.sampleAsText(true))
                      : forText;
              return detect(sample, schemas, resolved, envelope, notices);
            });
  }

  /** Settles whether a time is in several columns. */
  private static ReadOptions resolve(ReadOptions options, MessageSample sample) {
    return options.columns().mayHaveTimeInParts()
        ? CommaNames.resolve(options, Sample.of(sample.asText(List.of(), options.layout()).input()))
        : options;
  }

  private static Optional<MessageDecoder> detect(
      MessageSample first,
      @Nullable SchemaMessages schemas,
      ReadOptions options,
      Envelope envelope,
      Notices notices) {
    Columns columns = options.columns();
    List<WantedField> wanted = EnvelopeColumns.inValue(columns);
    Layout given =
        Layout.ofMessages(first.name(), options.layout(), columns.declaredNames(), wanted)
            .orElse(null);
    ReadOptions reading =
        options.withFormats(
            columns.hasTimeField()
                ? EnvelopeColumns.formatInEnvelope(
                    columns.wanted().get(Columns.TIME_FIELD).reference(),
                    options.timeFormat(),
                    Setting.TIME_FORMAT)
                : null,
            EnvelopeColumns.formatInEnvelope(
                requireNonNullElse(columns.arrival(), "").strip(),
                options.arrivalFormat(),
                Setting.ARRIVAL_FORMAT));
    if (!readsValues(options)) {
      return Optional.of(
          new MessageDecoder(null, new byte[0], schemas, reading, envelope, notices));
    }
    MessageSample sample = schemas == null ? first : schemas.sampleAsText(given == null);
    boolean surveysArrivals = columns.arrival() != null && !isOfEnvelope(columns.arrival());
    if (sample.values().isEmpty() && (given == null || surveysArrivals)) {
      return Optional.empty();
    }
    if (options.layout().format() != Format.RAW) {
      sample.checkIsText(options.layout());
    }
    DetectedFormat.Context context =
        new DetectedFormat.Context(
            reading, wanted, envelope, !sample.isWhole(), new PartitionTable(), notices);
    MessageSample.Text text = sample.asText(wanted, options.layout());
    Sample start = Sample.of(text.input());
    return (given == null
            ? DetectedFormat.of(start, text.input(), null, context)
            : DetectedFormat.of(given, start, text.input(), null, context))
        .map(
            known ->
                new MessageDecoder(
                    known,
                    given == null
                        ? text.line(MessageScanner.headerLine(known.layout()))
                        : declaredHeader(given, columns),
                    schemas,
                    options,
                    envelope,
                    notices));
  }

  /** If not, a value may be anything, and each message is one row. */
  public static boolean readsValues(ReadOptions options) {
    LayoutOptions layout = options.layout();
    return (layout.dialect() != null && (layout.format() != null || layout.pattern() != null))
        || layout.format() == Format.DEBEZIUM
        || !EnvelopeColumns.inValue(options.columns()).stream()
            .allMatch(field -> isOfEnvelope(field.reference()));
  }

  /** A producer that sends a file line by line sends its header too. */
  private static byte[] declaredHeader(Layout layout, Columns columns) {
    return layout.format() == Format.CSV
        ? String.join(String.valueOf(layout.separator()), columns.declaredNames()).getBytes(UTF_8)
        : new byte[0];
  }

  private static boolean isTimedByEnvelope(Columns columns) {
    return columns.hasTimeField()
        && columns.wanted().get(Columns.TIME_FIELD).reference().equals(TIMESTAMP);
  }

  /** Empty unless the event time is a field or the timestamp. */
  public Optional<TimeColumn> timeColumn() {
    return Optional.ofNullable(timeColumn);
  }

  /** What the rows so far have settled, such as the year of times that have none. */
  public byte[] saveRows() {
    return Stored.toBytes(decoder::save);
  }

  public void restoreRows(byte[] saved) {
    Stored.fromBytes(saved, decoder::restore);
  }

  /** If not, the envelope need not be given the key. */
  public boolean readsKey() {
    return readsKey;
  }

  /** Whether the messages are Debezium's, among which a tombstone is no row. */
  public boolean hasChanges() {
    return hasChanges;
  }

  static boolean isOfEnvelope(String column) {
    return Envelope.has(column);
  }

  /**
   * Ends the started row with the message, whose value is the row's record text and the last in the
   * batch, as an event or as malformed. Returns false instead if the message is the table's header,
   * or a tombstone among changes.
   */
  public boolean decode(EventBatch batch, int row) {
    RecordTexts texts = batch.records();
    Bytes text = texts.text();
    if (isHeader(text.array(), texts.start(row), texts.end(row))) {
      return false;
    }
    int start = texts.start(row);
    boolean hasSchema = schemas != null && schemas.accepts(text.array(), start, text.length());
    ScannedRecord record =
        hasSchema && bySchema != null ? bySchema.scan(text, start) : scanner.scan(text, start);
    if (hasChanges && !record.isData()) {
      return false;
    }
    if (hasSchema && schemas != null) {
      texts.setBinary(row, schemas);
    } else if (schemas == null
        && record.problem() != null
        && MessageSample.isFramed(text.array(), start, text.length())) {
      texts.setBinary(row, SchemaMessages::transcribeUnread);
      batch.endMalformedRow("its value " + FRAMED);
      return true;
    }
    if (schemas != null && readsKey && record.problem() == null) {
      try {
        envelope.key = schemas.keyAsText(envelope.key);
      } catch (MalformedValueException e) {
        batch.endMalformedRow("its key " + e.problem());
        return true;
      }
    }
    if (followsKeyPaths && record.problem() == null && !envelope.hasJsonOrNoKey()) {
      batch.endMalformedRow("its key is not JSON; the column " + KEY + " is the whole key");
      return true;
    }
    if (usesEnvelope && record.problem() == null) {
      if (envelope.timestamp == NO_TIMESTAMP && isTimedByEnvelope) {
        batch.endMalformedRow(
            "it has no timestamp (-1); take the time from a field, with " + Setting.TIME);
        return true;
      }
      addEnvelope(record);
    }
    String problem = decoder.decode(record, batch, row);
    if (problem != null) {
      batch.endMalformedRow(problem);
    }
    return true;
  }

  private boolean isHeader(byte[] buffer, int start, int end) {
    return headerRow.length > 0
        && end > start
        && buffer[start] == headerRow[0]
        && Math.abs(end - start - headerRow.length) <= 2
        && Arrays.equals(MessageSample.asLine(Arrays.copyOfRange(buffer, start, end)), headerRow);
  }

  private void addEnvelope(ScannedRecord record) {
    for (int field = 0; field < ofEnvelope.length; field++) {
      if (!ofEnvelope[field].isEmpty()) {
        scratch.clear();
        envelope.appendText(ofEnvelope[field], scratch);
        record.replaceField(field, scratch);
      }
    }
  }
}
