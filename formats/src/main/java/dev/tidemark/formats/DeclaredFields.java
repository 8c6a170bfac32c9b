package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says where the fields of {@link DeclaredRows} are among those that a scanner is asked for. The
 * time is the first of those if it is in the record's text, and the other fields in the text
 * follow.
 */
final class DeclaredFields {
  /** In place of a scanned field: the value is not in the record's text. */
  static final int METADATA = -1;

  /** In place of a scanned field: the value is the event time. */
  static final int TIME = -2;

  private final DeclaredRows rows;
  private final Map<String, String> askedBy;
  private final List<WantedField> wanted = new ArrayList<>();
  private final int[] sources;

  DeclaredFields(Columns columns) {
    rows = requireNonNull(columns.declared());
    askedBy = columns.askedBy();
    DeclaredRows.Field time = scannedTime(columns);
    if (time != null) {
      // Without a path it is found as any time column is, so its name may spell a path.
      wanted.add(
          new WantedField(askedBy(time), time.name(), List.of(), unnamedPosition(time.name())));
    }
    sources = new int[rows.fields().size()];
    for (int column = 0; column < sources.length; column++) {
      DeclaredRows.Field field = rows.fields().get(column);
      if (field.isMetadata()) {
        sources[column] = METADATA;
      } else if (time != null
          && time.path().equals(field.path())
          && time.type().kind() == field.type().kind()) {
        sources[column] = TIME;
      } else {
        sources[column] = wanted.size();
        wanted.add(wanted(askedBy(field), field.path()));
      }
    }
    if (wanted.isEmpty() && !rows.columns().isEmpty()) {
      // No layout can be detected without a field to go by.
      wanted.add(wanted("the table", rows.columns().subList(0, 1)));
    }
  }

  /**
   * The field in the record's text that is read as a time column, if any is: the event time; or in
   * rows without one, the column that the options name as their time, so that it may have any form.
   */
  static DeclaredRows.@Nullable Field scannedTime(Columns columns) {
    DeclaredRows rows = columns.declared();
    if (rows == null || rows.time() instanceof DeclaredRows.ComputedTime) {
      return null;
    }
    if (rows.time() instanceof DeclaredRows.TimeField time) {
      return time.field().isMetadata() ? null : time.field();
    }
    String name = columns.time();
    if (name.isBlank() || MessageDecoder.isOfEnvelope(name)) {
      return null;
    }
    int position =
        Layout.positionAmong(rows.columns(), new WantedField(Setting.TIME.toString(), name));
    return new DeclaredRows.Field(
        List.of(position < 0 ? name : rows.columns().get(position)),
        DataType.INSTANT,
        false,
        false);
  }

  private int unnamedPosition(String column) {
    int position = rows.columns().indexOf(column);
    return column.equals(WantedField.nameAt(position)) ? position : -1;
  }

  private WantedField wanted(String asker, List<String> path) {
    return new WantedField(asker, path.get(0), path, unnamedPosition(path.get(0)));
  }

  private String askedBy(DeclaredRows.Field field) {
    return askedBy.getOrDefault(field.name(), "column " + Texts.quote(field.name()));
  }

  List<WantedField> wanted() {
    return wanted;
  }

  /** The scanned field that gives a batch's column, or {@link #METADATA} or {@link #TIME}. */
  int sourceOf(int column) {
    return sources[column];
  }
}
