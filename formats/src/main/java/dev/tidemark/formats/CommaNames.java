package dev.tidemark.formats;

import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.Sample;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.job.UsageException;
import java.util.List;
import java.util.Locale;

/**
 * Tells whether a time given as {@code a,b} is in two columns, or in one with a comma in its name.
 */
final class CommaNames {
  private CommaNames() {}

  /** The options for text that starts with that sample. */
  static ReadOptions resolve(ReadOptions options, Sample sample) {
    return options.withTimesInParts(name -> isColumn(name, sample, options));
  }

  private static boolean isColumn(String name, Sample sample, ReadOptions options) {
    String text = sample.bytes().toString().toLowerCase(Locale.ROOT);
    String lower = name.strip().toLowerCase(Locale.ROOT);
    String lastStep = lower.substring(lower.lastIndexOf('.', lower.indexOf(',')) + 1);
    if (!text.contains(lastStep)) {
      return false;
    }
    try {
      List<WantedField> alone = List.of(new WantedField("", name));
      Layout layout =
          Layout.detect(sample, options.layout(), List.of(), alone, cell -> false).orElse(null);
      if (layout == null || layout.format() != Format.CSV) {
        return layout != null && text.contains(lastStep + '"');
      }
      // The header a,b is also one column, if the separator is taken to be something else.
      return layout.columnNames().size() > 1
          || text.contains('"' + lower + '"')
          || text.lines().skip(layout.firstLine() - 1).limit(1).anyMatch(row -> !row.contains(","));
    } catch (UsageException hasNoSuchColumn) {
      return false;
    }
  }
}
