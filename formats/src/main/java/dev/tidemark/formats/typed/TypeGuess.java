package dev.tidemark.formats.typed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.formats.time.Timestamps;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Type;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** The narrowest type that fits all the values that one column, or one part of it, has shown. */
public final class TypeGuess {
  /** An object with more names than this most likely has ids for names, and is left as text. */
  private static final int MOST_MEMBERS = 200;

  private static final int MOST_DEPTH = 16;

  /** Null until there has been a value. {@link Type#DECIMAL} stands for any number. */
  private @Nullable Type kind;

  private final NumberGuess numbers = new NumberGuess();
  private final Map<String, TypeGuess> parts = new LinkedHashMap<>();
  private final Timestamps timestamps;
  private final int depth;

  /** For a column, or for a whole JSON record. */
  public TypeGuess() {
    this(new Timestamps(ZoneOffset.UTC), 0);
  }

  private TypeGuess(Timestamps timestamps, int depth) {
    this.timestamps = timestamps;
    this.depth = depth;
  }

  /** The member with that name. */
  public TypeGuess part(String name) {
    TypeGuess part = parts.get(name);
    if (part == null) {
      part = new TypeGuess(timestamps, depth + 1);
      parts.put(name, part);
    }
    return part;
  }

  /**
   * Takes a cell of a table, or a group of a pattern.
   *
   * @param reader of the column's numbers
   */
  public void offerCell(String text, NumberReader reader) {
    if (kind == Type.STRING || Texts.isMissing(text)) {
      return;
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      widen(Type.BOOLEAN);
      return;
    }
    Type time = kindOfText(text);
    widen(time == Type.STRING && numbers.offerCell(text, reader) ? Type.DECIMAL : time);
  }

  /**
   * Takes the members of a JSON object, or the items of an array as columns. What is not
   * well-formed is for the real read to report.
   */
  public void offerRecord(String json) {
    try (JsonParser parser = NestedReader.JSON.createParser(ObjectReadContext.empty(), json)) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        for (int item = 0; parser.nextToken() != JsonToken.END_ARRAY; item++) {
          part(WantedField.nameAt(item)).offer(parser);
        }
      } else {
        offer(parser);
      }
    } catch (JacksonException beyondItsLimits) {
      // The members up to there have been taken.
    }
  }

  private void offer(JsonParser parser) {
    switch (parser.currentToken()) {
      case START_OBJECT -> offerObject(parser);
      case START_ARRAY -> offerArray(parser);
      case VALUE_STRING ->
          widen(kind == Type.STRING ? Type.STRING : kindOfText(parser.getString()));
      case VALUE_TRUE, VALUE_FALSE -> widen(Type.BOOLEAN);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          widen(numbers.offerJson(parser.getString()) ? Type.DECIMAL : Type.STRING);
      default -> {}
    }
  }

  private void offerObject(JsonParser parser) {
    widen(depth < MOST_DEPTH ? Type.ROW : Type.STRING);
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      if (depth > 0 && parts.size() > MOST_MEMBERS) {
        kind = Type.STRING;
      }
      if (kind == Type.ROW) {
        part(name).offer(parser);
      } else {
        parser.skipChildren();
      }
    }
  }

  private void offerArray(JsonParser parser) {
    widen(depth < MOST_DEPTH ? Type.ARRAY : Type.STRING);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (kind == Type.ARRAY) {
        part("").offer(parser);
      } else {
        parser.skipChildren();
      }
    }
  }

  /** Only a date that starts with its year is taken for one, since no other can be misread. */
  private Type kindOfText(String text) {
    int dateLength = "2024-01-31".length();
    if (text.length() < dateLength
        || text.charAt(4) != '-'
        || text.charAt(7) != '-'
        || (text.length() > dateLength && text.indexOf(':') != "2024-01-31T10".length())) {
      return Type.STRING;
    }
    byte[] utf8 = text.getBytes(UTF_8);
    if (timestamps.parse(utf8, 0, utf8.length) == TimeParser.UNREADABLE) {
      return Type.STRING;
    }
    return text.length() == dateLength
        ? Type.DATE
        : timestamps.wasLocal() ? Type.TIMESTAMP : Type.INSTANT;
  }

  private void widen(Type shown) {
    if (kind == null || kind == shown) {
      kind = shown;
    } else if (isOnTimeLine(kind) && isOnTimeLine(shown)) {
      kind = kind == Type.INSTANT || shown == Type.INSTANT ? Type.INSTANT : Type.TIMESTAMP;
    } else {
      kind = Type.STRING;
    }
  }

  private static boolean isOnTimeLine(Type kind) {
    return kind == Type.DATE || kind.isTimestamp();
  }

  /**
   * The members, in the order in which they first came.
   *
   * @param isWhole whether no further values will come
   */
  public List<DataType.Field> fields(boolean isWhole) {
    List<DataType.Field> fields = new ArrayList<>();
    parts.forEach((name, part) -> fields.add(new DataType.Field(name, part.type(isWhole))));
    return fields;
  }

  private DataType type(boolean isWhole) {
    return switch (requireNonNullElse(kind, Type.STRING)) {
      case DECIMAL -> numbers.type(isWhole);
      case ROW -> parts.isEmpty() ? DataType.STRING : DataType.row(fields(isWhole));
      case ARRAY -> DataType.array(part("").type(isWhole));
      default -> DataType.of(requireNonNullElse(kind, Type.STRING));
    };
  }
}
