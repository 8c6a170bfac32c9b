package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.job.internal.Texts;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** For logs whose records may leave fields out, so that only a field in none is a mistake. */
final class OptionalFields {
  private static final int MOST_RECORDS_FOR_DECLARED = 10_000;
  private static final int BUFFER_BYTES = 1 << 14;

  private OptionalFields() {}

  /**
   * Reads until each wanted field has shown. One that does not is refused, or only warned of if it
   * is declared or if live input may yet bring it.
   */
  static void check(LogLayout layout, Previewable input, Consumer<String> warnings) {
    List<WantedField> wanted = layout.wanted();
    BitSet unseen = new BitSet();
    unseen.set(0, wanted.size());
    int records = 0;
    try (RecordReader reader = layout.reader(input.name(), input.preview(), BUFFER_BYTES)) {
      while (isWorthSeeking(wanted, unseen, records) && reader.next()) {
        ScannedRecord record = reader.record();
        if (record.problem() == null) {
          records = Math.min(records + 1, MOST_RECORDS_FOR_DECLARED);
          clearPresent(record, unseen);
        }
      }
      for (int field = 0; records > 0 && field < wanted.size(); field++) {
        WantedField asked = wanted.get(field);
        if (!unseen.get(field)) {
          continue;
        }
        if (!asked.isDeclared() && (reader.hasEnded() || field == 0)) {
          List<String> columns = layout.columnNames();
          String hint =
              field == 0 ? ReadingHint.forMissingTime(Sample.of(input).firstLines(), columns) : "";
          throw asked.notFound(input.name(), columns, hint);
        }
        warnings.accept(
            "%s: no record so far has %s; check its spelling"
                .formatted(asked.askedBy(), Texts.quote(layout.label(field))));
      }
    }
  }

  private static boolean isWorthSeeking(List<WantedField> wanted, BitSet unseen, int records) {
    for (int field = unseen.nextSetBit(0); field >= 0; field = unseen.nextSetBit(field + 1)) {
      if (records < MOST_RECORDS_FOR_DECLARED || !wanted.get(field).isDeclared()) {
        return true;
      }
    }
    return false;
  }

  private static void clearPresent(ScannedRecord record, BitSet unseen) {
    for (int field = unseen.nextSetBit(0); field >= 0; field = unseen.nextSetBit(field + 1)) {
      if (!record.isTyped(field) || record.start(field) < record.end(field)) {
        unseen.clear(field);
      }
    }
  }
}
