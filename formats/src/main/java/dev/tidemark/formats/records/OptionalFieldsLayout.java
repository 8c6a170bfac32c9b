package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.Previewable;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The layout of a log that names its own fields, and whose records need not have them all. */
interface OptionalFieldsLayout extends LogLayout {
  /** The field's own name, unless it is a position among the columns. */
  @Override
  default String label(int field) {
    WantedField asked = wanted().get(field);
    List<String> columns = columnNames();
    int position = asked.position();
    return position < 0 || position >= columns.size() || columns.contains(asked.reference())
        ? asked.reference()
        : columns.get(position);
  }

  default List<String> labels() {
    return IntStream.range(0, wanted().size()).mapToObj(this::label).toList();
  }

  @Override
  default void checkFields(Previewable input, Consumer<String> warnings) {
    OptionalFields.check(this, input, warnings);
  }
}
