package dev.tidemark.formats;

import dev.tidemark.formats.records.WantedField;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.setting.Setting;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a job reads, each by name, position or JSON path.
 *
 * @param time the first of the time's columns, and likewise {@code arrival}
 * @param askedBy for messages: what asked for a column, where it is not the usual setting
 * @param declared columns of declared types, in place of the texts and the values
 * @param laterTimeParts the further columns of a time that is in several
 */
public record Columns(
    String time,
    @Nullable String arrival,
    @Nullable String partition,
    @Nullable String marker,
    List<String> texts,
    List<String> values,
    Map<String, String> askedBy,
    @Nullable DeclaredRows declared,
    List<String> laterTimeParts,
    List<String> laterArrivalParts)
    implements Serializable {

  static final int TIME_FIELD = 0;
  static final int NO_FIELD = -1;

  public Columns {
    texts = List.copyOf(texts);
    values = List.copyOf(values);
    askedBy = Map.copyOf(askedBy);
    laterTimeParts = List.copyOf(laterTimeParts);
    laterArrivalParts = List.copyOf(laterArrivalParts);
  }

  public Columns(
      String time,
      @Nullable String arrival,
      @Nullable String partition,
      @Nullable String marker,
      List<String> keys,
      List<String> values) {
    this(time, arrival, partition, marker, keys, values, Map.of(), null);
  }

  public Columns(
      String time,
      @Nullable String arrival,
      @Nullable String partition,
      @Nullable String marker,
      List<String> texts,
      List<String> values,
      Map<String, String> askedBy,
      @Nullable DeclaredRows declared) {
    this(time, arrival, partition, marker, texts, values, askedBy, declared, List.of(), List.of());
  }

  /** Whether the time or the arrival may be a list of columns. */
  boolean mayHaveTimeInParts() {
    if (declared != null) {
      DeclaredRows.Field scanned = time.contains(",") ? DeclaredFields.scannedTime(this) : null;
      return scanned != null && scanned.name().equals(time);
    }
    return time.contains(",") || (arrival != null && arrival.contains(","));
  }

  /**
   * Splits the time and the arrival at their commas, unless the input has a column of that name. A
   * declared time keeps its whole name, by which its column is known.
   */
  Columns withTimesInParts(Predicate<String> isColumn) {
    List<String> times = partsOf(time, isColumn);
    List<String> arrivals = partsOf(arrival == null ? "" : arrival, isColumn);
    return new Columns(
        declared == null ? times.get(0) : time,
        arrival == null ? null : arrivals.get(0),
        partition,
        marker,
        texts,
        values,
        askedBy,
        declared,
        times.size() > 1 ? times.subList(1, times.size()) : laterTimeParts,
        arrivals.size() > 1 ? arrivals.subList(1, arrivals.size()) : laterArrivalParts);
  }

  private static List<String> partsOf(String name, Predicate<String> isColumn) {
    return !name.contains(",") || isColumn.test(name)
        ? List.of(name)
        : List.of(name.split(",", -1));
  }

  /** The columns of the rows that are read. */
  public Schema schema() {
    return declared != null ? declared.schema() : Schema.ofFields(texts, values);
  }

  /** Whether the event time is the first of the fields to scan for. */
  boolean hasTimeField() {
    return declared == null || DeclaredFields.scannedTime(this) != null;
  }

  /** All that a record holds, if they are declared. */
  List<String> declaredNames() {
    return declared == null ? List.of() : declared.columns();
  }

  /** The fields to scan for: the time, the texts, the values, the optional ones, then parts. */
  List<WantedField> wanted() {
    List<WantedField> wanted = required();
    addIfGiven(wanted, Setting.ARRIVAL, arrival);
    addIfGiven(wanted, Setting.PARTITION, partition);
    addIfGiven(wanted, Setting.WATERMARK, marker);
    laterTimeParts.forEach(part -> wanted.add(field(Setting.TIME, part)));
    laterArrivalParts.forEach(part -> wanted.add(field(Setting.ARRIVAL, part)));
    return wanted;
  }

  private List<WantedField> required() {
    if (declared != null) {
      List<WantedField> wanted = new ArrayList<>(new DeclaredFields(this).wanted());
      if (!laterTimeParts.isEmpty()) {
        wanted.set(TIME_FIELD, field(Setting.TIME, time.substring(0, time.indexOf(','))));
      }
      return wanted;
    }
    List<WantedField> wanted = new ArrayList<>();
    wanted.add(field(Setting.TIME, time));
    for (String text : texts) {
      wanted.add(field(Setting.KEY, text));
    }
    for (String value : values) {
      wanted.add(field(Setting.AGG, value));
    }
    return wanted;
  }

  private WantedField field(Setting usual, String column) {
    return new WantedField(askedBy.getOrDefault(column, usual.toString()), column);
  }

  private void addIfGiven(List<WantedField> wanted, Setting setting, @Nullable String column) {
    if (column != null) {
      wanted.add(field(setting, column));
    }
  }

  int textField(int text) {
    return 1 + text;
  }

  int valueField(int value) {
    return 1 + texts.size() + value;
  }

  int arrivalField() {
    return arrival == null ? NO_FIELD : required().size();
  }

  int partitionField() {
    return partition == null ? NO_FIELD : required().size() + (arrival == null ? 0 : 1);
  }

  int markerField() {
    return marker == null ? NO_FIELD : firstPartField() - 1;
  }

  /** Those that hold the event time, in order. */
  List<Integer> timeFields() {
    return fields(TIME_FIELD, firstPartField(), laterTimeParts.size());
  }

  List<Integer> arrivalFields() {
    return fields(
        arrivalField(), firstPartField() + laterTimeParts.size(), laterArrivalParts.size());
  }

  private int firstPartField() {
    return wanted().size() - laterTimeParts.size() - laterArrivalParts.size();
  }

  private static List<Integer> fields(int first, int second, int later) {
    return Stream.concat(Stream.of(first), IntStream.range(second, second + later).boxed())
        .toList();
  }
}
