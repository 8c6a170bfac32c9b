package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.formats.records.JsonScanner.Framing;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The layout of JSON records.
 *
 * @param onePerLine whether a line break ends a record, which lets reading resume after a bad one
 * @param hasChanges whether the records are Debezium's
 * @param records leads to the records within documents; null if each document is a record
 */
record JsonLayout(
    boolean onePerLine, boolean hasChanges, List<WantedField> wanted, @Nullable RecordsPath records)
    implements Layout {
  private static final int MOST_RECORDS_SEARCHED = 10_000;

  JsonLayout(boolean onePerLine, boolean hasChanges, List<WantedField> wanted) {
    this(onePerLine, hasChanges, wanted, null);
  }

  /** For an input that starts with those lines. */
  static JsonLayout of(List<String> lines, LayoutOptions options, List<WantedField> wanted) {
    if (options.records() != null) {
      RecordsPath path = new RecordsPath(options.records());
      return new JsonLayout(
          path.isInMostOf(lines), options.format() == Format.DEBEZIUM, wanted, path);
    }
    boolean hasChanges =
        options.format() == Format.DEBEZIUM
            || (options.dialect() == null && DebeziumScanner.isMeant(lines, wanted));
    return new JsonLayout(JsonScanner.isOnePerLine(lines), hasChanges, wanted);
  }

  RecordScanner newScanner(Framing framing, JsonPath root) {
    return hasChanges
        ? new DebeziumScanner(framing, root, wanted)
        : new JsonScanner(framing, root, wanted);
  }

  @Override
  public RecordReader reader(String name, ByteSource bytes, int bufferBytes) {
    return reader(name, bytes, bufferBytes, JsonPath.root(wanted));
  }

  private RecordReader reader(String name, ByteSource bytes, int bufferBytes, JsonPath root) {
    RecordScanner scanner =
        records != null
            ? new JsonDocumentScanner(records, onePerLine, newScanner(Framing.SINGLE, root))
            : newScanner(onePerLine ? Framing.LINES : Framing.SEQUENCE, root);
    return new RecordReader(name, bytes, bufferBytes, scanner, wanted.size(), 1);
  }

  /**
   * Records may leave fields out, so only one that no record has is a mistake. A declared field is
   * then null, so that is only worth a warning and a short search.
   */
  @Override
  public void checkFields(Previewable input, Consumer<String> warnings) {
    JsonPath root = JsonPath.root(wanted);
    boolean anyObject = false;
    try (RecordReader reader = reader(input.name(), input.preview(), 1 << 14, root)) {
      int seen = 0;
      String firstProblem = null;
      while (isWorthSeeking(root, seen) && reader.next()) {
        anyObject |= reader.record().problem() == null;
        firstProblem = seen++ == 0 ? reader.record().problem() : firstProblem;
      }
      if (!anyObject && firstProblem != null && reader.hasEnded()) {
        refuseIfOptionsAreWrong(input, firstProblem);
      }
      int unseen = firstUnseenUndeclared(root);
      // What a pipe has yet to deliver may have the field, but a row without its time is useless.
      if (anyObject && unseen >= 0 && (reader.hasEnded() || unseen == 0)) {
        WantedField field = wanted.get(unseen);
        JsonPathHint hint = new JsonPathHint(input, field, records);
        throw field.notFound(
            input.name(),
            root.memberNames(),
            (unseen == 0 ? hint.forTime() : hint.forOtherField())
                .orElse("; reach a nested field like a.b[0].c"));
      }
      String where =
          reader.hasEnded()
              ? "no record of " + input.name()
              : "no record so far in " + input.name();
      Set<String> doubts = new LinkedHashSet<>();
      for (int field = 0; anyObject && field < wanted.size(); field++) {
        WantedField asked = wanted.get(field);
        if (asked.isDeclared()) {
          root.firstMiss(asked.path())
              .ifPresent(
                  miss ->
                      doubts.add(
                          where
                              + " has "
                              + Texts.quote(miss.name())
                              + ", so it is null; the nearest key is "
                              + Texts.quote(miss.nearest())));
        } else if (!root.hasSeen(field)) {
          warnings.accept(
              asked.askedBy()
                  + ": no record so far has "
                  + Texts.quote(label(field))
                  + "; check its spelling");
        }
      }
      doubts.forEach(warnings);
    }
  }

  /** For an input without a readable record. */
  private void refuseIfOptionsAreWrong(Previewable input, String problem) {
    WantedField first = wanted.get(0);
    if (records != null && problem.equals(records.problem())) {
      throw new UsageException(
          "%s finds no events in %s: %s%s"
              .formatted(
                  Setting.RECORDS,
                  input.name(),
                  problem,
                  new JsonPathHint(input, first, records)
                      .forTime()
                      .orElse("; give the path to the array, like data.events")));
    }
    if (problem.equals(JsonScanner.ARRAY_WITHOUT_NAMES) && !first.isDeclared()) {
      throw first.notFound(
          input.name() + ", whose rows are arrays",
          List.of(),
          new JsonPathHint(input, first, records)
              .forTime()
              .orElse("; give a column's position, from 1"));
    }
  }

  private boolean isWorthSeeking(JsonPath root, int seen) {
    return seen < MOST_RECORDS_SEARCHED
        ? root.firstUnseen() >= 0
        : firstUnseenUndeclared(root) >= 0;
  }

  private int firstUnseenUndeclared(JsonPath root) {
    for (int field = 0; field < wanted.size(); field++) {
      if (!root.hasSeen(field) && !wanted.get(field).isDeclared()) {
        return field;
      }
    }
    return -1;
  }

  @Override
  public Format format() {
    return hasChanges ? Format.DEBEZIUM : Format.JSON;
  }

  @Override
  public List<String> notes() {
    return hasChanges
        ? List.of(
            "each of Debezium's changes is one row: the new row of an insert, a snapshot read or an"
                + " update, and the old row of a delete. Tombstones only repeat a delete, and are skipped")
        : List.of();
  }

  @Override
  public List<String> path(int field, Sample sample) {
    String reference = label(field);
    List<String> steps = List.of(reference.split("\\.|(?=\\[)", -1));
    boolean isOneName =
        steps.size() == 1 || sample.bytes().toString().contains('"' + reference + '"');
    return isOneName ? List.of(reference) : steps;
  }

  @Override
  public String label(int field) {
    return wanted.get(field).reference();
  }
}
