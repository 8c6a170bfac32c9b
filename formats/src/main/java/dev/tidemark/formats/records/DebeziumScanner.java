package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.Bytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's changes as records. A record's text is the change as it came, and its fields are found
 * in the flat object that the {@link DebeziumChange} makes of it.
 */
final class DebeziumScanner implements RecordScanner {
  private final JsonScanner messages;
  private final JsonParser fields;
  private final Set<String> wantedNames;
  private final Bytes flat = new Bytes();

  /** The last schema, which nearly every change repeats. */
  private byte[] schemaText = {};

  private ConnectSchema schema = ConnectSchema.UNKNOWN;

  DebeziumScanner(JsonScanner.Framing framing, JsonPath root, List<WantedField> wanted) {
    messages = new JsonScanner(framing, JsonPath.root(List.of()), List.of());
    fields = new JsonParser(true, root, wanted.size());
    wantedNames = wanted.stream().map(DebeziumScanner::firstStep).collect(Collectors.toSet());
  }

  private static String firstStep(WantedField field) {
    return field.reference().split("[.\\[]", -1)[0];
  }

  /**
   * Whether most of those lines are changes, and a wanted field is one of their rows'. A job that
   * names only paths through the envelope, like {@code after.amount}, reads plain JSON.
   */
  static boolean isMeant(List<String> lines, List<WantedField> wanted) {
    List<String> outside =
        wanted.stream()
            .filter(field -> field.position() < 0)
            .map(DebeziumScanner::firstStep)
            .filter(name -> !name.equalsIgnoreCase("schema") && !name.equalsIgnoreCase("payload"))
            .filter(name -> DebeziumChange.MEMBERS.stream().noneMatch(name::equalsIgnoreCase))
            .toList();
    return !outside.isEmpty()
        && 2 * lines.stream().filter(line -> isChangeWithout(outside, line)).count() > lines.size();
  }

  private static boolean isChangeWithout(List<String> names, String line) {
    if (!line.contains("\"op\"") || !line.contains("\"source\"")) {
      return line.equals("null");
    }
    byte[] bytes = line.getBytes(UTF_8);
    JsonValue message = JsonValue.parse(bytes, 0, bytes.length);
    return message != null
        && new DebeziumChange(message).problem() == null
        && names.stream().anyMatch(name -> !message.find(name, found -> {}));
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    int next = messages.scan(buffer, start, limit, atEnd, record);
    JsonValue message =
        next == NEED_MORE || !record.isData
            ? null
            : JsonValue.parse(buffer, record.textStart, record.textEnd);
    if (message != null) {
      read(new DebeziumChange(message), record);
    }
    return next;
  }

  private void read(DebeziumChange change, ScannedRecord record) {
    if (change.isTombstone()) {
      record.setSkipped(record.lineBreaks);
      return;
    }
    record.problem = change.problem();
    if (record.problem == null) {
      flat.clear();
      change.flatten(schemaOf(change.schema()), wantedNames, flat);
      record.bytes = flat.array();
      record.rewrittenJson = flat;
      fields.parse(flat.array(), 0, flat.length(), record);
      record.problem = fields.misfit;
      if (record.problem == null) {
        fields.decodeFields();
      }
    }
  }

  private ConnectSchema schemaOf(@Nullable JsonValue given) {
    if (given == null) {
      return ConnectSchema.UNKNOWN;
    }
    if (!Arrays.equals(given.bytes, given.start, given.end, schemaText, 0, schemaText.length)) {
      schemaText = Arrays.copyOfRange(given.bytes, given.start, given.end);
      schema = ConnectSchema.of(requireNonNull(JsonValue.parse(schemaText, 0, schemaText.length)));
    }
    return schema;
  }

  @Override
  public void onEnd() {
    messages.onEnd();
  }

  @Override
  public void save(DataOutput out) throws IOException {
    messages.save(out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    messages.restore(in);
  }
}
