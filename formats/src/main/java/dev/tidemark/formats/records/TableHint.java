package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** For a {@link ReadingHint}: the settings that read a line as a table's row with a time in it. */
final class TableHint {
  static final String SINGLE_QUOTES = Setting.QUOTE + " \"'\"";

  private static final String SEPARATORS = "\t;|, ";
  private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}\\d _./()-]*");
  private static final Pattern CELL_IN_SINGLE_QUOTES =
      Pattern.compile("(?:^|[,;|\t])'\\d[^']*+'(?:$|[,;|\t])");

  private TableHint() {}

  /** Empty unless a whole cell is a time, or two cells side by side are. */
  static Optional<String> of(String line, String firstLine) {
    for (int i = 0; i < SEPARATORS.length(); i++) {
      char separator = SEPARATORS.charAt(i);
      List<String> cells = cellsOf(line, separator);
      List<String> names = cellsOf(firstLine, separator);
      boolean hasNames =
          names.size() == cells.size() && names.stream().anyMatch(NAME.asMatchPredicate());
      // Any log has spaces, so they separate cells only below a line of nothing but names.
      if (separator == ' ' && !(hasNames && names.stream().allMatch(NAME.asMatchPredicate()))) {
        break;
      }
      List<Integer> time = cells.size() > 1 ? timeAmong(cells, line) : List.of();
      if (!time.isEmpty()) {
        return Optional.of(
            (separator == ' ' ? Setting.SEPARATOR + " ' ' " : "")
                + (hasSingleQuotes(line) ? SINGLE_QUOTES + " " : "")
                + (Setting.TIME + " " + referenceTo(time, hasNames ? names : List.of())));
      }
    }
    return Optional.empty();
  }

  /** Whether a cell that starts with a digit, as a time does, is in single quotes. */
  static boolean hasSingleQuotes(String line) {
    return CELL_IN_SINGLE_QUOTES.matcher(line).find();
  }

  private static List<String> cellsOf(String line, char separator) {
    byte[] bytes =
        (hasSingleQuotes(line) ? line.replace('\'', '"') : line).getBytes(StandardCharsets.UTF_8);
    DelimitedCells cells = new DelimitedCells(separator);
    cells.split(bytes, 0, bytes.length, true);
    return cells.texts(bytes);
  }

  /** The positions of the first time's cells, from 0. A date alone is the last choice. */
  private static List<Integer> timeAmong(List<String> cells, String line) {
    List<Integer> date = List.of();
    for (int cell = 0; cell < cells.size(); cell++) {
      String text = cells.get(cell);
      if (isTime(text) && !(cell == 0 && goesOnAsLog(line, cells.get(1)))) {
        return List.of(cell);
      }
      if (cell + 1 < cells.size() && isTime(text + " " + cells.get(cell + 1))) {
        return List.of(cell, cell + 1);
      }
      if (date.isEmpty() && !text.matches("\\d+") && isTime(text + " 00:00")) {
        date = List.of(cell);
      }
    }
    return date;
  }

  private static boolean isTime(String text) {
    return LogPatterns.ANY_TIME.matcher(text).matches();
  }

  /** A comma may stand before the milliseconds, and some loggers put a tab before the level. */
  private static boolean goesOnAsLog(String line, String secondCell) {
    return secondCell.matches("\\d{3}[] ].*")
        || (line.contains("\t") && LogPatterns.ANY_LEVEL.matcher(secondCell).matches());
  }

  private static String referenceTo(List<Integer> cells, List<String> names) {
    boolean areNamed =
        !names.isEmpty() && cells.stream().map(names::get).allMatch(NAME.asMatchPredicate());
    String joined =
        String.join(
            ",",
            cells.stream()
                .map(cell -> areNamed ? names.get(cell) : Integer.toString(cell + 1))
                .toList());
    return areNamed ? Texts.quote(joined) : joined;
  }
}
