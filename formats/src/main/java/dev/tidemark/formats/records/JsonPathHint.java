package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Looks through the start of a JSON input for a field that its records lack. It may be deeper in
 * them, or in the items of an array, which calls for {@code records}.
 */
final class JsonPathHint {
  private static final int MOST_PLACES = 1000;

  /**
   * Where a field may be.
   *
   * @param array the path to the innermost array around it; null if there is none
   * @param inItem the path from that array's item on, or else from the document
   */
  private record Place(@Nullable String array, String inItem) {}

  private final WantedField field;
  private final String reference;
  private final @Nullable RecordsPath records;
  private final List<Place> places = new ArrayList<>();
  private @Nullable Place firstTime;

  /**
   * @param records the path to the events that was given, if any
   */
  JsonPathHint(Previewable input, WantedField field, @Nullable RecordsPath records) {
    this.field = field;
    this.records = records;
    reference = field.reference().toLowerCase(Locale.ROOT);
    search(Sample.of(input).bytes());
  }

  /** The end of a message. Failing the field, any value that looks like a time will do. */
  Optional<String> forTime() {
    return places.stream()
        .filter(this::hasSamePath)
        .findFirst()
        .or(() -> places.stream().findFirst())
        .or(() -> Optional.ofNullable(firstTime))
        .map(this::advice);
  }

  /** The same for another field. Since the time was found, the records are the right ones. */
  Optional<String> forOtherField() {
    return places.stream().filter(this::isDeeperInRecord).findFirst().map(this::advice);
  }

  private boolean hasSamePath(Place place) {
    return place.inItem().equalsIgnoreCase(field.reference());
  }

  private boolean isDeeperInRecord(Place place) {
    String array = place.array();
    return !hasSamePath(place)
        && (records == null
            ? array == null || array.isEmpty()
            : array != null && records.leadsTo(array));
  }

  private String advice(Place place) {
    String array = place.array();
    String inItem = "the path " + Texts.quote(place.inItem());
    if (array == null || isDeeperInRecord(place)) {
      return "; try "
          + inItem
          + (array == null && records != null ? " without " + Setting.RECORDS : "");
    }
    String path = array.isEmpty() ? JsonItems.WHOLE_DOCUMENT : array;
    return "; if the events are the items of %s, give %s %s%s"
        .formatted(
            Texts.quote(path),
            Setting.RECORDS,
            path.matches("[\\w.-]+") ? path : Texts.quote(path),
            hasSamePath(place) ? "" : " and " + inItem);
  }

  private void search(Bytes sample) {
    try (JsonParser parser =
        new JsonFactory()
            .createParser(ObjectReadContext.empty(), sample.array(), 0, sample.length())) {
      while (places.size() < MOST_PLACES && parser.nextToken() != null) {
        consider(parser.currentToken(), parser.streamReadContext(), parser.getString());
      }
    } catch (JacksonException cutOrBroken) {
      // What came before is all there is to go by.
    }
  }

  private void consider(JsonToken token, TokenStreamContext context, String text) {
    boolean isName = token == JsonToken.PROPERTY_NAME;
    String name = text.toLowerCase(Locale.ROOT);
    boolean startsReference =
        isName
            ? reference.startsWith(name + ".") || reference.startsWith(name + "[")
            : token == JsonToken.START_ARRAY && field.position() >= 0;
    if (startsReference && context.getParent().inArray()) {
      places.add(new Place(pathTo(context.getParent()), field.reference()));
    } else if (isName && ("." + reference).endsWith("." + name)) {
      places.add(placeOf(child(pathTo(context), text)));
    } else if (firstTime == null
        && token.isScalarValue()
        && context.inObject()
        && LogPatterns.ANY_TIME.matcher(text).matches()) {
      firstTime = placeOf(child(pathTo(context), context.currentName()));
    }
  }

  private static Place placeOf(String path) {
    int step = path.lastIndexOf("[].");
    return step < 0
        ? new Place(null, path)
        : new Place(path.substring(0, step), path.substring(step + "[].".length()));
  }

  private static String pathTo(TokenStreamContext value) {
    TokenStreamContext parent = value.getParent();
    if (parent.inRoot()) {
      return "";
    }
    return parent.inArray() ? pathTo(parent) + "[]" : child(pathTo(parent), parent.currentName());
  }

  private static String child(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
