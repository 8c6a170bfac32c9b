package dev.tidemark.formats.records;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/**
 * A column that the job reads. Where a layout is detected, the first wanted field is taken for the
 * event time.
 *
 * @param askedBy for messages: the setting, or the line of a job file, that names it
 * @param reference a name, a position from 1, or a JSON path
 * @param path for a declared field, the exact names that lead to it in JSON; otherwise empty
 * @param unnamedAt where it is in a table that has no column of its name, from 0; or -1
 */
public record WantedField(String askedBy, String reference, List<String> path, int unnamedAt) {
  public WantedField(String askedBy, String reference) {
    this(askedBy, reference, List.of(), -1);
  }

  /** What a column is called that has no name of its own in the input. */
  public static String nameAt(int position) {
    return "column" + (position + 1);
  }

  boolean isDeclared() {
    return !path.isEmpty();
  }

  public WantedField {
    reference = Texts.composed(reference.strip());
  }

  /** The position from 0 that the reference spells, or -1 if it is a name. */
  int position() {
    boolean digits =
        !reference.isEmpty()
            && reference.length() < 9
            && reference.chars().allMatch(c -> c >= '0' && c <= '9');
    return digits ? Integer.parseInt(reference) - 1 : unnamedAt;
  }

  public UsageException notFound(String where, Collection<String> known, String remedy) {
    StringJoiner list = new StringJoiner(", ");
    known.stream().limit(30).forEach(name -> list.add(Texts.quote(name)));
    return new UsageException(
        askedBy
            + ": there is no "
            + Texts.quote(reference)
            + " in "
            + where
            + (known.isEmpty()
                ? ""
                : ", which has " + list + (known.size() > 30 ? " and more" : ""))
            + remedy);
  }
}
