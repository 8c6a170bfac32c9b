package dev.tidemark.formats;

import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.formats.message.SchemaTypes;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.formats.records.Sample;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.formats.typed.TypeGuess;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.SampledInput;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Tells the columns of an input and their types from its first records. */
public final class TypeSample {
  /** Of each file. */
  static final int MOST_RECORDS = 5000;

  private static final int BUFFER_BYTES = 1 << 16;

  private ReadOptions options;
  private WantedField time;
  private boolean isTimeInParts;
  private final TypeGuess record = new TypeGuess();
  private final Map<String, DataType> declared = new LinkedHashMap<>();
  private String timeName;
  private int records;
  private boolean isWhole = true;

  public TypeSample(ReadOptions options) {
    this.options = options;
    timeName = options.columns().time();
    // A layout is told by a column that every row fills, and the first is the best bet for one.
    time = new WantedField(Setting.TIME.toString(), isTimeInText() ? timeName : "1");
  }

  private boolean isTimeInText() {
    return !options.columns().time().isEmpty()
        && !MessageDecoder.isOfEnvelope(options.columns().time());
  }

  /** How many records it has learnt from. */
  public int records() {
    return records;
  }

  /** Learns from a topic's first values. */
  public void add(MessageSample messages) {
    SchemaMessages schemas = SchemaMessages.of(messages, options.layout()).orElse(null);
    if (schemas != null) {
      List<DataType.Field> columns = schemas.columns();
      if (!columns.isEmpty() && options.layout().format() != Format.DEBEZIUM) {
        addSchema(columns);
      }
      options = schemas.optionsForText(options);
      messages = schemas.sampleAsText(true);
    }
    messages.checkIsText(options.layout());
    // No message is cut short, but further ones may come.
    add(
        new MessageSample(messages.name(), messages.values(), messages.header(), true)
            .asText(List.of(time), options.layout())
            .input());
    isWhole &= messages.isWhole();
  }

  /**
   * Takes the columns that an input declares. Where inputs differ, a type holds all their values.
   */
  public void addSchema(List<DataType.Field> columns) {
    if (isTimeInText() && declared.isEmpty()) {
      List<String> names = columns.stream().map(DataType.Field::name).toList();
      int position = Layout.positionAmong(names, time);
      timeName = position < 0 ? timeName : names.get(position);
    }
    columns.forEach(column -> declared.merge(column.name(), column.type(), SchemaTypes::common));
  }

  /** SQL has no type for a decimal of any size. */
  private static DataType inSql(DataType type) {
    return type.kind() == Type.NUMBER
        ? DataType.DOUBLE
        : new DataType(
            type.kind(),
            type.precision(),
            type.scale(),
            type.fields().stream()
                .map(field -> new DataType.Field(field.name(), inSql(field.type())))
                .toList());
  }

  /** Learns from the start of a file, unless that has no record yet. */
  void add(Previewable input) {
    Sample sample = Sample.of(input);
    Columns resolved = CommaNames.resolve(options, sample).columns();
    if (!resolved.laterTimeParts().isEmpty()) {
      // The parts stay columns, and the whole time becomes a further one.
      isTimeInParts = true;
      time = new WantedField(Setting.TIME.toString(), resolved.time());
    }
    Layout layout =
        Layout.detect(
                sample,
                options.layout(),
                List.of(),
                List.of(time),
                text -> DetectedFormat.couldBeTime(text, options))
            .orElse(null);
    if (layout == null) {
      isWhole = false;
    } else if (layout.format() == Format.JSON || layout.format() == Format.DEBEZIUM) {
      if (isTimeInText()) {
        layout.checkFields(input, warning -> {});
      }
      scan(layout, input, (text, found) -> addJson(found.json(text)));
    } else {
      addTable(layout, input);
    }
  }

  private void addJson(String json) {
    record.offerRecord(json);
    if (json.startsWith("[") && isTimeInText() && timeName.matches("\\d{1,8}")) {
      timeName = WantedField.nameAt(Integer.parseInt(timeName) - 1);
    }
  }

  private void addTable(Layout ofTime, Previewable input) {
    List<String> names = ofTime.columnNames();
    List<WantedField> wanted = new ArrayList<>(List.of(time));
    List<TypeGuess> guesses = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    Set<String> repeated =
        names.stream().filter(name -> !taken.add(name)).collect(Collectors.toSet());
    for (int position = 0; position < names.size(); position++) {
      String name = names.get(position);
      boolean hasOwnName = !name.isEmpty() && !repeated.contains(name);
      name = hasOwnName ? name : WantedField.nameAt(position);
      wanted.add(new WantedField("", name, List.of(), hasOwnName ? -1 : position));
      guesses.add(record.part(name));
      if (isTimeInText() && !isTimeInParts && position == Layout.positionAmong(names, time)) {
        timeName = name;
      }
    }
    Layout layout = ofTime.with(wanted);
    List<NumberReader> numbers = new ArrayList<>();
    ColumnSurvey survey = new ColumnSurvey(input, layout, options, Notices.NONE);
    for (int column = 0; column < guesses.size(); column++) {
      numbers.add(survey.lazyNumberReader(column + 1));
    }
    scan(
        layout,
        input,
        (text, found) -> {
          for (int column = 0; column < guesses.size(); column++) {
            guesses.get(column).offerCell(found.text(column + 1).strip(), numbers.get(column));
          }
        });
  }

  /**
   * Passes over what will be no event, such as a row of totals, since that must not decide a type.
   */
  private void scan(Layout layout, Previewable input, BiConsumer<byte[], ScannedRecord> taker) {
    try (RecordReader reader = layout.reader(input.name(), input.preview(), BUFFER_BYTES)) {
      for (int left = MOST_RECORDS; left > 0 && reader.next(); left--) {
        ScannedRecord found = reader.record();
        if (found.problem() == null
            && (hasTime(found) || (reader.excuse() == null && !isTimeInText()))) {
          taker.accept(reader.buffer(), found);
          records++;
        }
      }
      isWhole &= reader.hasEnded();
    } catch (TidemarkException brokenFurtherOn) {
      // The real read reports it, after the rows before it have been counted.
      if (records == 0) {
        throw brokenFurtherOn;
      }
      isWhole = false;
    }
  }

  /** Every form of time has a digit, and no name of a column or label of a total is likely to. */
  private boolean hasTime(ScannedRecord found) {
    int digits = 0;
    for (int at = found.start(0); at < found.end(0); at++) {
      digits += found.bytes()[at] >= '0' && found.bytes()[at] <= '9' ? 1 : 0;
    }
    return digits >= 4 || (digits > 0 && digits == found.end(0) - found.start(0));
  }

  /** Notes that the input has more than was added. */
  void setPartial() {
    isWhole = false;
  }

  /**
   * The columns and types that the records so far have shown.
   *
   * @param name the input's, for a message
   * @throws UsageException if nothing has shown a column
   */
  public SampledInput result(String name, InputEndpoint endpoint) {
    List<DataType.Field> columns = new ArrayList<>();
    declared.forEach((column, type) -> columns.add(new DataType.Field(column, inSql(type))));
    record.fields(isWhole).stream()
        .filter(guess -> !declared.containsKey(guess.name()))
        .forEach(columns::add);
    if (columns.isEmpty()) {
      throw new UsageException(
          name + " has no record to tell its columns from; declare them with CREATE TABLE");
    }
    if (timeName.isEmpty()) {
      return new SampledInput(columns, -1, endpoint);
    }
    List<String> names = columns.stream().map(DataType.Field::name).toList();
    int position = names.indexOf(timeName);
    for (int column = 0; position < 0 && !isTimeInParts && column < names.size(); column++) {
      position =
          Texts.composed(names.get(column).strip()).equalsIgnoreCase(time.reference())
                  && isTimeInText()
              ? column
              : -1;
    }
    if (position < 0) {
      position = columns.size();
      columns.add(new DataType.Field(timeName, DataType.INSTANT));
    } else {
      columns.set(position, new DataType.Field(names.get(position), DataType.INSTANT));
    }
    return new SampledInput(List.copyOf(columns), position, endpoint);
  }
}
