package dev.tidemark.formats.records;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The names of a table's columns; all empty if it has none.
 *
 * @param width the number of columns
 * @param leastWidth the same without unnamed columns at the end, which a trailing separator makes
 */
record Header(List<String> names, int width, int leastWidth) {
  static final int ABSENT = -1;

  static Header of(List<String> cells) {
    List<String> names = new ArrayList<>();
    int named = 0;
    // Zeek's logs put a label before the names.
    boolean labelled = !cells.isEmpty() && cells.get(0).equals("#fields");
    for (String cell : cells.subList(labelled ? 1 : 0, cells.size())) {
      names.add(Texts.composed(cell.replace('\u00A0', ' ').strip()));
      named = cell.isEmpty() ? named : names.size();
    }
    return new Header(names, names.size(), named);
  }

  static Header unnamed(int width) {
    return new Header(Collections.nCopies(width, ""), width, width);
  }

  /** With a first column that has no name, for {@link RowNames}. */
  Header withRowNames() {
    List<String> all = new ArrayList<>(names);
    all.add(0, "");
    return new Header(all, width + 1, leastWidth + 1);
  }

  /** The columns with that name: those spelled exactly so if there are any, else in any case. */
  List<Integer> named(String name) {
    List<Integer> exact = new ArrayList<>();
    List<Integer> anyCase = new ArrayList<>();
    for (int column = 0; column < width && !name.isEmpty(); column++) {
      String own = names.get(column);
      // Some tools write their header as a comment.
      boolean commented = column == 0 && own.startsWith("#");
      if (own.equals(name)) {
        exact.add(column);
      } else if (own.equalsIgnoreCase(name)
          || (commented && own.substring(1).strip().equalsIgnoreCase(name))) {
        anyCase.add(column);
      }
    }
    return exact.isEmpty() ? anyCase : exact;
  }

  /** A name wins over a position. */
  int positionOf(WantedField field) {
    List<Integer> named = named(field.reference());
    if (named.size() > 1) {
      throw new UsageException(
          field.askedBy()
              + ": columns "
              + (named.get(0) + 1)
              + " and "
              + (named.get(1) + 1)
              + " are both called "
              + Texts.quote(field.reference())
              + "; give the position of the one you mean");
    }
    if (named.size() == 1) {
      return named.get(0);
    }
    return field.position() < width ? field.position() : ABSENT;
  }

  int[] positionsOf(List<WantedField> wanted) {
    int[] positions = new int[wanted.size()];
    for (int field = 0; field < positions.length; field++) {
      positions[field] = positionOf(wanted.get(field));
    }
    return positions;
  }

  /**
   * Whether this row is a header for the same table: mostly the same names, the wanted ones among
   * them, and those given by position in their place.
   */
  boolean continues(Header earlier, List<WantedField> wanted) {
    for (WantedField field : wanted) {
      int was = earlier.positionOf(field);
      List<Integer> now = named(earlier.names.get(was));
      if (field.position() == was ? !now.contains(was) : now.size() != 1) {
        return false;
      }
    }
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    known.addAll(earlier.names);
    known.remove("");
    return names.equals(earlier.names)
        || 2 * names.stream().filter(known::contains).count() > leastWidth;
  }

  /** What to call the field in results: as the user did, unless that was by position. */
  String labelOf(WantedField field) {
    int position = positionOf(field);
    boolean byPosition = named(field.reference()).isEmpty() && !names.get(position).isEmpty();
    return byPosition ? names.get(position) : field.reference();
  }
}
