package dev.tidemark.formats;

import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.formats.time.TimeParts;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Reads an event time or an arrival time from the one or more fields of a record that hold it. */
final class TimeFields {
  final TimeParser parser;
  private final List<Integer> fields;
  private final int first;
  private final boolean isInParts;
  private final boolean hasPattern;

  TimeFields(
      List<Integer> fields, TimeFormat format, ZoneId zone, ReadOptions options, Notices notices) {
    this.fields = fields;
    first = fields.get(0);
    isInParts = fields.size() > 1;
    hasPattern = isInParts && format.isPattern();
    parser = format.newParser(zone, options.year(), notices::warning);
  }

  boolean isInParts() {
    return isInParts;
  }

  /** As {@link TimeParser#parse}. */
  long read(ScannedRecord record) {
    if (isInParts) {
      return parser.parse(text(record));
    }
    long instant = record.instant(first);
    return instant != ScannedRecord.NO_INSTANT
        ? instant
        : parser.parse(record.bytes(), record.start(first), record.end(first));
  }

  /** Whether any of the fields has no value. */
  boolean isMissing(ScannedRecord record) {
    return fields.stream().anyMatch(field -> Texts.isMissing(record.text(field).strip()));
  }

  String text(ScannedRecord record) {
    if (!isInParts) {
      return record.text(first);
    }
    List<String> parts = new ArrayList<>(fields.size());
    for (int field : fields) {
      parts.add(record.text(field));
    }
    return TimeParts.join(parts, hasPattern);
  }

  static String label(List<Integer> fields, IntFunction<String> labels) {
    return fields.stream().map(labels::apply).collect(Collectors.joining(","));
  }

  String label(IntFunction<String> labels) {
    return label(fields, labels);
  }
}
