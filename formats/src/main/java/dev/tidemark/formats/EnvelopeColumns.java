package dev.tidemark.formats;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.formats.number.DecimalMark;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.typed.Spelling;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.setting.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fits the columns of an {@link Envelope} into a decoder that is made for the fields of a value.
 */
final class EnvelopeColumns {
  private static final TimeFormat MILLIS = TimeFormat.parse("epoch-ms");

  private EnvelopeColumns() {}

  /**
   * A layout must find every field, so one that is in the value stands in for those that are not.
   */
  static List<WantedField> inValue(Columns columns) {
    List<WantedField> asked = columns.wanted();
    Optional<WantedField> standIn =
        Stream.concat(
                asked.stream(),
                columns.declaredNames().stream()
                    .limit(1)
                    .map(name -> new WantedField("", name, List.of(name), 0)))
            .filter(field -> !Envelope.has(field.reference()))
            .findFirst();
    return asked.stream()
        .map(field -> Envelope.has(field.reference()) ? standIn.orElse(field) : field)
        .toList();
  }

  /** The form of a time in the envelope, which no sample shows. Null for any other column. */
  static @Nullable TimeFormat formatInEnvelope(
      String column, @Nullable TimeFormat given, Setting setting) {
    if (column.equals(MessageDecoder.TIMESTAMP)
        || (column.equals(MessageDecoder.KEY) && given == null)) {
      return MILLIS;
    }
    if (Envelope.has(column) && given == null) {
      throw new UsageException(
          "the form of a time in %s is not detected; give it with %s, such as iso or epoch-ms"
              .formatted(Texts.quote(column), setting));
    }
    return Envelope.has(column) ? given : null;
  }

  static RowDecoder withoutValues(ReadOptions options, Envelope envelope, Notices notices) {
    Columns columns = options.columns();
    List<WantedField> asked = columns.wanted();
    IntFunction<String> labels = field -> asked.get(field).reference();
    TextFields texts = new TextFields(new PartitionTable(), notices);
    ColumnsDecoder values =
        columns.declared() == null
            ? new UntypedColumns(columns, labels, plainNumbers(options), texts)
            : new DeclaredColumns(
                columns, new Spelling(null, null, options.zone()), null, texts, envelope);
    return new RowDecoder(
        columns,
        labels,
        timeFields(columns.timeFields(), options.timeFormat(), options),
        timeFields(columns.arrivalFields(), options.arrivalFormat(), options),
        values,
        texts);
  }

  /** With the decimal mark settled, a reader never asks for a sample. */
  private static NumberReader[] plainNumbers(ReadOptions options) {
    NumberReader[] numbers = new NumberReader[options.columns().values().size()];
    Arrays.setAll(
        numbers,
        value ->
            NumberReader.withMark(requireNonNullElse(options.decimalMark(), DecimalMark.POINT)));
    return numbers;
  }

  private static TimeFields timeFields(
      List<Integer> fields, @Nullable TimeFormat format, ReadOptions options) {
    return new TimeFields(
        fields, requireNonNullElse(format, MILLIS), options.zone(), options, Notices.NONE);
  }
}
