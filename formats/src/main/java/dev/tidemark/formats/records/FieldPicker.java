package dev.tidemark.formats.records;

import dev.tidemark.formats.message.BinaryValues;
import dev.tidemark.formats.message.MalformedValueException;
import dev.tidemark.formats.message.ValueVisitor;
import dev.tidemark.formats.output.JsonValueWriter;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the wanted fields in a binary value, and gives them as a scanner would find them in the
 * value's JSON text. It passes over all else. One thread at a time uses it.
 */
public final class FieldPicker implements ValueVisitor {
  private static final long YEAR_0 = -62_167_219_200_000L;
  private static final long YEAR_10000 = 253_402_300_800_000L;

  private final WantedPlace root;
  private final int timeField;
  private final ScannedRecord record;
  private final int[] ranks;
  private final JsonInString inString;
  private final Bytes fields = new Bytes();
  private final JsonValueWriter scalars = new JsonValueWriter(fields);

  /** The text of the objects and arrays that are wanted whole. */
  private final Bytes nested = new Bytes();

  private final JsonValueWriter json = new JsonValueWriter(nested);

  /**
   * For each object or array that is open: its place, its start in the text, its members so far.
   */
  private WantedPlace[] open = new WantedPlace[4];

  private int[] openedAt = new int[4];
  private int[] members = new int[4];
  private int depth;

  /** That of the coming value. */
  private WantedPlace place;

  /**
   * @param types for each field, the type that it is declared with, or null
   * @param timeField the field that needs no text if it is an instant, or -1
   */
  public FieldPicker(List<WantedField> wanted, List<@Nullable DataType> types, int timeField) {
    this.timeField = timeField;
    root = WantedPlace.root(wanted, types);
    place = root;
    record = new ScannedRecord(wanted.size());
    ranks = new int[wanted.size()];
    inString = new JsonInString(wanted.size());
  }

  /**
   * The record is valid until the next call.
   *
   * @throws MalformedValueException if the value cannot be read
   */
  public ScannedRecord pick(BinaryValues values, byte[] bytes, int start, int end) {
    for (int field = 0; field < ranks.length; field++) {
      ranks[field] = 0;
      record.starts[field] = 0;
      record.ends[field] = 0;
      record.typed[field] = true;
      record.instants[field] = ScannedRecord.NO_INSTANT;
    }
    ScannedRecord.clearForFields(fields);
    nested.clear();
    json.reset();
    depth = 0;
    place = root;
    values.read(bytes, start, end, this);
    record.setData(fields.array(), start, end, 0);
    return record;
  }

  /** A record without fields that has that problem. */
  public ScannedRecord malformed(String problem) {
    record.problem = problem;
    return record;
  }

  /** What a field with that JSON value has as its text; null for a null. */
  public static byte @Nullable [] textOfJson(Bytes json) {
    if (json.length() < 2 || json.array()[0] != '"') {
      return json.toString().equals("null") ? null : Arrays.copyOf(json.array(), json.length());
    }
    Bytes text = new Bytes();
    JsonEscapes.unescape(json.array(), 1, json.length() - 1, text);
    return Arrays.copyOf(text.array(), text.length());
  }

  @Override
  public void startObject() {
    if (enter()) {
      json.startObject();
    }
  }

  @Override
  public void startArray() {
    checkIsNoRow();
    if (enter()) {
      json.startArray();
    }
  }

  private boolean enter() {
    if (depth == open.length) {
      open = Arrays.copyOf(open, 2 * depth);
      openedAt = Arrays.copyOf(openedAt, 2 * depth);
      members = Arrays.copyOf(members, 2 * depth);
    }
    open[depth] = place;
    openedAt[depth] = nested.length();
    members[depth++] = 0;
    return place.hasPartsInJson;
  }

  @Override
  public boolean member(String name) {
    place = open[depth - 1].member(name, members[depth - 1]++);
    return place.isInJson ? json.member(name) : place.isWanted;
  }

  @Override
  public boolean element(int index) {
    place = open[depth - 1].element(index);
    return place.isInJson ? json.element(index) : place.isWanted;
  }

  @Override
  public void endObject() {
    place = open[--depth];
    if (place.hasPartsInJson) {
      json.endObject();
      setNested();
    }
  }

  @Override
  public void endArray() {
    place = open[--depth];
    if (place.hasPartsInJson) {
      json.endArray();
      setNested();
    }
  }

  private void setNested() {
    if (place.fields.length > 0) {
      int start = fields.length();
      fields.append(nested.array(), openedAt[depth], nested.length() - openedAt[depth]);
      set(start, fields.length(), true, ScannedRecord.NO_INSTANT);
    }
  }

  @Override
  public @Nullable Type expected() {
    return place.expected();
  }

  @Override
  public void nullValue() {
    if (place.isInJson) {
      json.nullValue();
    }
    set(fields.length(), fields.length(), true, ScannedRecord.NO_INSTANT);
  }

  @Override
  public void bool(boolean value) {
    if (place.isInJson) {
      json.bool(value);
    }
    int start = fields.length();
    scalars.bool(value);
    setScalar(start);
  }

  @Override
  public void integer(long value) {
    if (place.isInJson) {
      json.integer(value);
    }
    int start = fields.length();
    scalars.integer(value);
    setScalar(start);
  }

  @Override
  public void decimal(long unscaled, int scale) {
    if (place.isInJson) {
      json.decimal(unscaled, scale);
    }
    int start = fields.length();
    scalars.decimal(unscaled, scale);
    setScalar(start);
  }

  @Override
  public void decimal(BigDecimal value) {
    if (place.isInJson) {
      json.decimal(value);
    }
    int start = fields.length();
    scalars.decimal(value);
    setScalar(start);
  }

  @Override
  public void float32(float value) {
    if (place.isInJson) {
      json.float32(value);
    }
    int start = fields.length();
    scalars.float32(value);
    setScalar(start);
  }

  @Override
  public void float64(double value) {
    if (place.isInJson) {
      json.float64(value);
    }
    int start = fields.length();
    scalars.float64(value);
    setScalar(start);
  }

  @Override
  public void text(byte[] bytes, int from, int to) {
    checkIsNoRow();
    if (place.isInJson) {
      json.text(bytes, from, to);
    }
    int start = fields.length();
    fields.append(bytes, from, to - from);
    set(start, fields.length(), false, ScannedRecord.NO_INSTANT);
    JsonPath path = place.pathIntoString();
    if (path != null && inString.read(path, bytes, from, to)) {
      setFieldsInString();
    }
  }

  private void setFieldsInString() {
    for (int field = 0; field < ranks.length; field++) {
      if (inString.claim(field, ranks)) {
        record.starts[field] = fields.length();
        inString.appendField(field, fields);
        record.ends[field] = fields.length();
        record.typed[field] = inString.isTyped(field);
        record.instants[field] = ScannedRecord.NO_INSTANT;
      }
    }
  }

  /** Unless they are declared as bytes, those that are UTF-8 are text, as in a typed file. */
  @Override
  public void bytes(byte[] bytes, int from, int to) {
    if (!place.isInJson && expected() != Type.BYTES && Texts.isUtf8(bytes, from, to)) {
      text(bytes, from, to);
      return;
    }
    if (place.isInJson) {
      json.bytes(bytes, from, to);
    }
    int start = fields.length();
    scalars.bytes(bytes, from, to);
    setScalar(start);
  }

  @Override
  public void time(Type kind, long value, int nanos) {
    if (place.isInJson) {
      json.time(kind, value, nanos);
    }
    boolean isInstant = kind == Type.INSTANT && value >= YEAR_0 && value < YEAR_10000;
    int start = fields.length();
    if (isInstant && place.fields.length == 1 && place.fields[0] == timeField) {
      set(start, start, true, value);
    } else {
      scalars.time(kind, value, nanos);
      setScalar(start, isInstant ? value : ScannedRecord.NO_INSTANT);
    }
  }

  private void setScalar(int start) {
    setScalar(start, ScannedRecord.NO_INSTANT);
  }

  /** Takes the JSON from that start on, which has no escapes, as the place's value. */
  private void setScalar(int start, long instant) {
    checkIsNoRow();
    int quote = fields.array()[start] == '"' ? 1 : 0;
    set(start + quote, fields.length() - quote, quote == 0, instant);
  }

  private void checkIsNoRow() {
    if (depth == 0) {
      throw new MalformedValueException("is not a record, and so has no fields");
    }
    if (place.isDeclaredRow()) {
      throw new MalformedValueException(
          "has no record in " + Texts.quote(place.text()) + ", which is declared as a ROW");
    }
  }

  private void set(int start, int end, boolean isTyped, long instant) {
    for (int i = 0; i < place.fields.length; i++) {
      int field = place.fields[i];
      if (place.ranks[i] >= ranks[field]) {
        ranks[field] = place.ranks[i];
        record.starts[field] = start;
        record.ends[field] = end;
        record.typed[field] = isTyped;
        record.instants[field] = instant;
      }
    }
  }
}
