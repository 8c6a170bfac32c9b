package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;

/** Looks for an array whose items have a wanted field, in order to advise {@code records}. */
final class WrappedEvents {
  private WrappedEvents() {}

  /** The end of a message, if the start of the input has such an array. */
  static Optional<String> advice(Previewable input, WantedField field) {
    return pathIn(Sample.of(input).bytes(), field)
        .map(
            path ->
                "; if the events are the items of %s, give %s %s"
                    .formatted(
                        Texts.quote(path),
                        Setting.RECORDS,
                        path.matches("[\\w.-]+") ? path : Texts.quote(path)));
  }

  private static Optional<String> pathIn(Bytes sample, WantedField field) {
    String firstName = field.reference().split("[.\\[]", -1)[0];
    try (JsonParser parser =
        new JsonFactory()
            .createParser(ObjectReadContext.empty(), sample.array(), 0, sample.length())) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        boolean isInItem =
            token == JsonToken.PROPERTY_NAME
                ? parser.currentName().equalsIgnoreCase(firstName)
                    || parser.currentName().equalsIgnoreCase(field.reference())
                : token == JsonToken.START_ARRAY && field.position() >= 0;
        TokenStreamContext around = parser.streamReadContext().getParent();
        if (isInItem && around.inArray()) {
          String path = pathTo(around);
          return Optional.of(path.isEmpty() ? JsonItems.WHOLE_DOCUMENT : path);
        }
      }
    } catch (JacksonException cutOrBroken) {
      // What came before has shown no such array.
    }
    return Optional.empty();
  }

  private static String pathTo(TokenStreamContext value) {
    TokenStreamContext parent = value.getParent();
    if (parent.inRoot()) {
      return "";
    }
    String before = pathTo(parent);
    return parent.inArray()
        ? before + "[]"
        : before + (before.isEmpty() ? "" : ".") + parent.currentName();
  }
}
