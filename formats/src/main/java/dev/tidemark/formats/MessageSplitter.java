package dev.tidemark.formats;

import dev.tidemark.formats.message.BinaryValues;
import dev.tidemark.formats.message.MalformedValueException;
import dev.tidemark.formats.message.ValueVisitor;
import dev.tidemark.formats.output.JsonValueWriter;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.JsonItems;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the events in messages that hold arrays of them. Without a path, those are the messages
 * that are themselves JSON arrays of objects. One thread owns it.
 */
public final class MessageSplitter {
  private static final int MOST_SAMPLED_ITEMS = 200;

  private final @Nullable String path;
  private final boolean detectsArrays;
  private final @Nullable BinaryValues schemas;
  private @Nullable BinaryValues fitted;

  /**
   * @param path to the arrays, if the user gave one
   * @param detectsArrays whether messages are split without one, unless the layout rules JSON out
   */
  public MessageSplitter(
      @Nullable String path,
      boolean detectsArrays,
      LayoutOptions layout,
      @Nullable BinaryValues schemas) {
    this.path = path;
    this.schemas = schemas;
    this.detectsArrays =
        detectsArrays
            && layout.pattern() == null
            && (layout.format() == null || layout.format().isJson());
  }

  /** The options by which to read the events. */
  public ReadOptions optionsForEvents(ReadOptions options) {
    LayoutOptions layout = options.layout();
    return path == null || layout.format() == Format.DEBEZIUM
        ? options
        : options.withLayout(
            new LayoutOptions(Format.JSON, null, null, false, false, layout.dialect()));
  }

  /** The schemas by which to read the events. Items are JSON by then, so only keys need any. */
  public @Nullable BinaryValues schemasForEvents() {
    return path == null || schemas == null ? schemas : new OnlyKeys(schemas);
  }

  /** Null for a message that is one event as it is, which costs next to nothing to tell. */
  public @Nullable JsonItems split(byte[] bytes, int start, int end) {
    if (start >= end || end - start > RecordReader.MAX_RECORD_BYTES) {
      return null;
    }
    if (path != null) {
      return itemsAt(path, bytes, start, end);
    }
    if (bytes[start] == '{' || !detectsArrays || !startsArrayOfObjects(bytes, start, end)) {
      return null;
    }
    JsonItems items = new JsonItems(JsonItems.WHOLE_DOCUMENT, bytes, start, end);
    return items.problem() == null ? items : null;
  }

  private static boolean startsArrayOfObjects(byte[] bytes, int start, int end) {
    int bracket = skipSpace(bytes, start, end);
    if (bracket == end || bytes[bracket] != '[') {
      return false;
    }
    int first = skipSpace(bytes, bracket + 1, end);
    return first < end && (bytes[first] == '{' || bytes[first] == ']');
  }

  private static int skipSpace(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && Character.isWhitespace(bytes[at])) {
      at++;
    }
    return at;
  }

  private JsonItems itemsAt(String arrays, byte[] bytes, int start, int end) {
    if (fitted == null && schemas != null) {
      fitted = schemas.fittedTo(List.of(Arrays.copyOfRange(bytes, start, end))).orElse(null);
    }
    if (fitted == null || !fitted.accepts(bytes, start, end)) {
      return MessageSample.isFramed(bytes, start, end) && schemas == null
          ? JsonItems.none(MessageDecoder.FRAMED)
          : new JsonItems(arrays, bytes, start, end);
    }
    try {
      Bytes json = new Bytes();
      SchemaMessages.appendJson(fitted, bytes, start, end, json, new JsonValueWriter(json));
      return new JsonItems(arrays, json.array(), 0, json.length());
    } catch (MalformedValueException e) {
      return JsonItems.none(e.problem());
    }
  }

  /**
   * The first events of each of those messages.
   *
   * @param name the stream's, for a message
   * @param mustShow whether to refuse a path that leads nowhere in all of them
   */
  public List<byte[]> eventsIn(List<byte[]> sample, String name, boolean mustShow) {
    List<byte[]> events = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (byte[] message : sample) {
      JsonItems items = split(message, 0, message.length);
      if (items == null) {
        events.add(message);
      } else if (items.problem() != null) {
        problems.add(items.problem());
      } else {
        for (; items.index() < Math.min(items.count(), MOST_SAMPLED_ITEMS); items.advance()) {
          events.add(items.current());
        }
      }
    }
    if (mustShow && !problems.isEmpty() && problems.size() == sample.size()) {
      throw new UsageException(
          "%s finds no events in the first values of %s: the first %s"
              .formatted(Setting.RECORDS, name, problems.get(0)));
    }
    return events;
  }

  /** Takes every value for text, and leaves keys to their schemas. */
  private record OnlyKeys(BinaryValues all) implements BinaryValues {
    @Override
    public boolean accepts(byte[] bytes, int start, int end) {
      return false;
    }

    @Override
    public void read(byte[] bytes, int start, int end, ValueVisitor visitor) {
      throw new IllegalStateException("it accepts no value");
    }

    @Override
    public DataType typeOf(byte[] bytes, int start, int end) {
      throw new IllegalStateException("it accepts no value");
    }

    @Override
    public Optional<BinaryValues> ofKeys() {
      return all.ofKeys();
    }
  }
}
