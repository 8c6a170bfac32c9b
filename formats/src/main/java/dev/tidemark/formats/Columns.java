package dev.tidemark.formats;

import dev.tidemark.formats.records.WantedField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a job reads, each by name, position or JSON path. */
public record Columns(
    String time,
    @Nullable String arrival,
    @Nullable String partition,
    @Nullable String marker,
    List<String> keys,
    List<String> values) {

  static final int TIME_FIELD = 0;
  static final int NO_FIELD = -1;

  public Columns {
    keys = List.copyOf(keys);
    values = List.copyOf(values);
  }

  /** The fields to scan for: the time, the keys, the values, then the optional ones. */
  List<WantedField> wanted() {
    List<WantedField> wanted = new ArrayList<>();
    wanted.add(new WantedField("--time", time));
    for (String key : keys) {
      wanted.add(new WantedField("--key", key));
    }
    for (String value : values) {
      wanted.add(new WantedField("--agg", value));
    }
    addIfGiven(wanted, "--arrival", arrival);
    addIfGiven(wanted, "--partition", partition);
    addIfGiven(wanted, "--watermark", marker);
    return wanted;
  }

  private static void addIfGiven(List<WantedField> wanted, String option, @Nullable String column) {
    if (column != null) {
      wanted.add(new WantedField(option, column));
    }
  }

  int keyField(int key) {
    return 1 + key;
  }

  int valueField(int value) {
    return 1 + keys.size() + value;
  }

  int arrivalField() {
    return arrival == null ? NO_FIELD : valueField(values.size());
  }

  int partitionField() {
    return partition == null ? NO_FIELD : valueField(values.size()) + (arrival == null ? 0 : 1);
  }

  int markerField() {
    return marker == null ? NO_FIELD : wanted().size() - 1;
  }
}
