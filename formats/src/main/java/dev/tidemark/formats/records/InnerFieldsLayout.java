package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.job.internal.Bytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A layout in which some wanted fields lie within a column that holds JSON or logfmt, as {@code
 * message.status} does.
 *
 * @param outer scans the whole column in the place of each such field
 * @param innerPaths for each wanted field, its path within the column; empty if it is the column
 */
record InnerFieldsLayout(LogLayout outer, List<WantedField> wanted, List<String> innerPaths)
    implements LogLayout {
  /**
   * Just the outer layout if no wanted field lies within one of those columns.
   *
   * @param outerLayout makes the layout for the columns that are to be scanned
   */
  static LogLayout of(
      Header columns,
      List<WantedField> wanted,
      Function<List<WantedField>, LogLayout> outerLayout) {
    List<WantedField> scanned = new ArrayList<>();
    List<String> innerPaths = new ArrayList<>();
    for (WantedField field : wanted) {
      String path = field.isDeclared() ? String.join(".", field.path()) : field.reference();
      int dot = path.indexOf('.');
      boolean isInner = dot > 0 && !columns.named(path.substring(0, dot)).isEmpty();
      scanned.add(isInner ? new WantedField(field.askedBy(), path.substring(0, dot)) : field);
      innerPaths.add(isInner ? path.substring(dot + 1) : "");
    }
    LogLayout outer = outerLayout.apply(scanned);
    return scanned.equals(wanted) ? outer : new InnerFieldsLayout(outer, wanted, innerPaths);
  }

  @Override
  public RecordScanner newScanner() {
    return new Scanner(outer.newScanner(), innerPaths);
  }

  @Override
  public void checkFields(Previewable input, Consumer<String> warnings) {
    OptionalFields.check(this, input, warnings);
  }

  @Override
  public String label(int field) {
    return innerPaths.get(field).isEmpty() ? outer.label(field) : wanted.get(field).reference();
  }

  @Override
  public @Nullable Format format() {
    return outer.format();
  }

  @Override
  public List<String> columnNames() {
    return outer.columnNames();
  }

  @Override
  public Layout with(List<WantedField> others) {
    return of(Header.of(columnNames()), others, scanned -> (LogLayout) outer.with(scanned));
  }

  @Override
  public boolean hasRecordsInParts() {
    return outer.hasRecordsInParts();
  }

  private static final class Scanner implements RecordScanner {
    private final RecordScanner outer;
    private final List<String> innerPaths;
    private final Bytes value = new Bytes();

    Scanner(RecordScanner outer, List<String> innerPaths) {
      this.outer = outer;
      this.innerPaths = innerPaths;
    }

    @Override
    public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
      int next = outer.scan(buffer, start, limit, atEnd, record);
      if (next != NEED_MORE && record.isData && record.problem == null) {
        for (int field = 0; field < innerPaths.size(); field++) {
          if (!innerPaths.get(field).isEmpty()) {
            replaceByInnerValue(field, record);
          }
        }
      }
      return next;
    }

    private void replaceByInnerValue(int field, ScannedRecord record) {
      String text = record.text(field).strip();
      String path = innerPaths.get(field);
      JsonValue json = objectAtEnd(text);
      List<JsonValue> found = new ArrayList<>();
      value.clear();
      if (json != null && json.find(path, found::add) && !found.isEmpty()) {
        value.append(found.get(0).text());
        record.typed[field] = !found.get(0).isString();
      } else {
        String paired = valueOfPair(text, path);
        value.append(paired == null ? "" : paired);
        record.typed[field] = paired == null;
      }
      record.replaceField(field, value);
    }

    /** A level or a sentence may come before the object. */
    private static @Nullable JsonValue objectAtEnd(String text) {
      int start = text.endsWith("}") ? text.indexOf('{') : -1;
      if (start < 0) {
        return null;
      }
      byte[] bytes = text.substring(start).getBytes(UTF_8);
      return JsonValue.parse(bytes, 0, bytes.length);
    }

    private static @Nullable String valueOfPair(String text, String key) {
      for (LogfmtPairs pairs = new LogfmtPairs(text); pairs.next(); ) {
        if (pairs.hasKey(key, true)) {
          return pairs.value();
        }
      }
      return null;
    }

    @Override
    public @Nullable String excuse(byte[] buffer, ScannedRecord record) {
      return outer.excuse(buffer, record);
    }

    @Override
    public boolean holdsRecord() {
      return outer.holdsRecord();
    }

    @Override
    public void releaseRecord() {
      outer.releaseRecord();
    }

    @Override
    public Optional<BrokenInputException> whyUnfinished() {
      return outer.whyUnfinished();
    }

    @Override
    public void save(DataOutput out) throws IOException {
      outer.save(out);
    }

    @Override
    public void restore(DataInput in) throws IOException {
      outer.restore(in);
    }
  }
}
