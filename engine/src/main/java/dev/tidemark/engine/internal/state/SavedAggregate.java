package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.TypedFunction;
import java.io.Serializable;
import java.util.List;

/**
 * One aggregate as checkpoints know it. They store both texts.
 *
 * @param name the same in two jobs if it computes the same from the same values
 * @param form all that a later job needs to read past its state
 */
public record SavedAggregate(String name, String form) implements Serializable {
  private static final String TYPED = "typed ";
  private static final String CUSTOM = "custom";

  /** The form of that aggregate over rows of that schema. */
  public static String formOf(AggregateCall call, Schema input) {
    if (!(call.spec() instanceof AggregateSpec.Typed typed)) {
      return call.spec().toString();
    }
    Type column = call.column() == Schema.ABSENT ? Type.BIGINT : input.column(call.column()).type();
    return TYPED
        + "%s %s %s %s"
            .formatted(typed.function(), typed.isDistinct(), typed.type().kind(), column);
  }

  /** Whether it only counts rows, which every cell does anyway. */
  public boolean countsRows() {
    return form.equals("count") || form.startsWith(TYPED + TypedFunction.COUNT_ROWS + " ");
  }

  /** Whether only the user's codec can read its state. */
  public boolean isCustom() {
    return form.equals(CUSTOM);
  }

  /** Whether the Java API gives its value as an {@code Optional}, which can be empty. */
  public boolean isOptional() {
    return !countsRows() && !isCustom() && !form.startsWith("distinct:");
  }

  /** Reads the aggregate's state in one cell, and drops it. */
  Stored.StateReader newSkipper() {
    Aggregates alone = newAlone();
    Cells scratch = alone.newCells(1);
    return in -> {
      alone.restoreOne(0, scratch, 0, in);
      scratch.clear(0);
    };
  }

  boolean goesByArrival() {
    return !isCustom() && newAlone().goesByArrival();
  }

  private Aggregates newAlone() {
    if (!form.startsWith(TYPED)) {
      return alone(AggregateSpec.parse(form), DataType.of(Type.TEXT));
    }
    String[] words = form.substring(TYPED.length()).split(" ", -1);
    return alone(
        new AggregateSpec.Typed(
            TypedFunction.valueOf(words[0]), typeOf(words[2]), Boolean.parseBoolean(words[1]), "0"),
        typeOf(words[3]));
  }

  private static Aggregates alone(AggregateSpec spec, DataType column) {
    return new Aggregates(
        List.of(new AggregateCall(spec, 0)), Schema.of(Column.nullable("value", column)), 0);
  }

  /** Nested values are stored as bytes, whatever their members are. */
  private static DataType typeOf(String kind) {
    Type type = Type.valueOf(kind);
    return type == Type.ROW || type == Type.ARRAY || type == Type.MAP
        ? DataType.row(List.of(new DataType.Field("member", DataType.STRING)))
        : DataType.of(type);
  }
}
