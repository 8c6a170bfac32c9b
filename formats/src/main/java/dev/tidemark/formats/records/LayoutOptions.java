package dev.tidemark.formats.records;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about how an input is laid out. Whatever is null is detected.
 *
 * @param pattern a regular expression with named groups, which stands in for a format
 * @param allowShortRows whether a delimited row may leave out its last cells
 * @param multiline whether a line of a log that starts no record continues the record before it
 * @param dialect for columns of declared types: null to detect what is not given, as for others
 * @param records for files: the path to the arrays that hold the events. A topic splits its values
 *     before they meet a layout.
 */
public record LayoutOptions(
    @Nullable Format format,
    @Nullable LinePattern pattern,
    @Nullable Character separator,
    boolean noHeader,
    boolean allowShortRows,
    boolean multiline,
    @Nullable FlinkDialect dialect,
    Quoting quoting,
    @Nullable String records)
    implements Serializable {

  public static final LayoutOptions DETECT = new LayoutOptions(null, null, null, false, false);

  public LayoutOptions(
      @Nullable Format format,
      @Nullable LinePattern pattern,
      @Nullable Character separator,
      boolean noHeader,
      boolean allowShortRows) {
    this(format, pattern, separator, noHeader, allowShortRows, null);
  }

  public LayoutOptions(
      @Nullable Format format,
      @Nullable LinePattern pattern,
      @Nullable Character separator,
      boolean noHeader,
      boolean allowShortRows,
      @Nullable FlinkDialect dialect) {
    this(
        format,
        pattern,
        separator,
        noHeader,
        allowShortRows,
        false,
        dialect,
        Quoting.DEFAULT,
        null);
  }

  public LayoutOptions withMultiline(boolean other) {
    return new LayoutOptions(
        format, pattern, separator, noHeader, allowShortRows, other, dialect, quoting, records);
  }

  public LayoutOptions withQuoting(Quoting other) {
    return new LayoutOptions(
        format, pattern, separator, noHeader, allowShortRows, multiline, dialect, other, records);
  }

  public LayoutOptions withRecords(String path) {
    return new LayoutOptions(
        format, pattern, separator, noHeader, allowShortRows, multiline, dialect, quoting, path);
  }

  /** Whether they speak of another format. */
  public boolean rulesOutJson() {
    return pattern != null
        || separator != null
        || !quoting.isDefault()
        || (format != null && !format.isJson());
  }
}
