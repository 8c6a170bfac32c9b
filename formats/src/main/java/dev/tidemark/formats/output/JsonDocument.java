package dev.tidemark.formats.output;

import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes maps, lists, numbers, booleans, text and nulls as an indented JSON document. */
public final class JsonDocument {
  private JsonDocument() {}

  public static void write(Map<String, ? extends @Nullable Object> fields, Path file) {
    Destination.file(file).writeAndClose(text(fields));
  }

  public static String text(Map<String, ? extends @Nullable Object> fields) {
    ObjectWriteContext indented =
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER));
          }
        };
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(indented, text)) {
      writeValue(fields, json);
    }
    return text + "\n";
  }

  private static void writeValue(@Nullable Object value, JsonGenerator json) {
    if (value instanceof Map<?, ?> fields) {
      json.writeStartObject();
      fields.forEach((name, field) -> writeValue(field, json.writeName(name.toString())));
      json.writeEndObject();
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      items.forEach(item -> writeValue(item, json));
      json.writeEndArray();
    } else if (value instanceof Number number) {
      json.writeNumber(number.toString());
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value == null) {
      json.writeNull();
    } else {
      json.writeString(value.toString());
    }
  }
}
