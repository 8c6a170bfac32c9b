package dev.tidemark.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.jdbc.internal.control.ControlRow;
import dev.tidemark.jdbc.internal.sql.CursorKind;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * A high-water mark as it was read. Immutable.
 *
 * @param <T> the type of the cursor
 */
public final class Mark<T> {
  final ControlRow row;
  final Class<T> type;

  Mark(ControlRow row, Class<T> type) {
    this.row = row;
    this.type = type;
  }

  /** The name that it is kept under. */
  public String name() {
    return row.name();
  }

  /**
   * Empty until the first advance. Read on from this value <em>inclusive</em>, since more rows may
   * come with the same one.
   */
  public Optional<T> value() {
    return Optional.ofNullable(row.mark())
        .map(
            text -> {
              Object value = CursorKind.of(type).parse(text);
              return type.cast(
                  type == Long.class ? (Object) ((BigDecimal) value).longValueExact() : value);
            });
  }

  @Override
  public String toString() {
    return name() + " at " + requireNonNullElse(row.mark(), "the start");
  }
}
