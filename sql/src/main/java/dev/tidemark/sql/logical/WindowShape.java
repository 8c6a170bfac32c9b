package dev.tidemark.sql.logical;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.PerKeyLimits;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where windows lie.
 *
 * @param zone whose clock they follow, if the event time is an instant; otherwise null
 */
public record WindowShape(Windows windows, WindowAlignment alignment, @Nullable ZoneId zone) {
  boolean isSession() {
    return windows instanceof Windows.Session;
  }

  /** Whether each row is in just one window, whatever other rows there are. */
  boolean isTumbling() {
    return windows instanceof Windows.Fixed fixed && fixed.size().equals(fixed.slide());
  }

  /** Null if times are the same on the zone's clock as they are in the stream. */
  @Nullable ZoneId localZone() {
    return zone == null || zone.normalized().equals(ZoneOffset.UTC) ? null : zone;
  }

  /** A step's slots for a window's start, end and time. */
  List<Slot> newBounds(Step owner) {
    Slot start = owner.newSlot("window_start", DataType.TIMESTAMP);
    Slot end = owner.newSlot("window_end", DataType.TIMESTAMP);
    Slot time = owner.newSlot("window_time", zone == null ? DataType.TIMESTAMP : DataType.INSTANT);
    end.time = new Slot.TimeAttribute(end, 1, null);
    time.time = new Slot.TimeAttribute(end, 0, localZone());
    if (!isSession() && !alignment.isCumulative()) {
      start.time = new Slot.TimeAttribute(end, 1 - windows.span().toMillis(), null);
    }
    start.bound = Slot.Bound.START;
    end.bound = Slot.Bound.END;
    time.bound = Slot.Bound.TIME;
    List<Slot> bounds = List.of(start, end, time);
    bounds.forEach(bound -> bound.window = end);
    return bounds;
  }

  /** Its results have the start, the end, the key and then the aggregates. */
  Node aggregation(
      String id,
      Node input,
      List<Integer> key,
      List<AggregateCall> aggregates,
      WindowFiring firing) {
    List<String> keyNames = key.stream().map(input.schema().names()::get).toList();
    boolean mayGoByKey = firing.perKey() != null && PerKeyLimits.refusal(input, key).isEmpty();
    return new WindowNode(
        id,
        input,
        key,
        keyNames,
        windows,
        alignment,
        WindowLateness.of(0, true),
        aggregates,
        Type.TIMESTAMP,
        mayGoByKey ? firing : firing.withPerKey(null));
  }

  /** The start, the end and the time in the results of an {@link #aggregation}. */
  List<Expression> boundsIn(Node results) {
    Expression end = Expression.column(results.schema(), WindowNode.END_COLUMN);
    return List.of(
        Expression.column(results.schema(), WindowNode.START_COLUMN),
        end,
        call(WindowFunction.Kind.WINDOW_TIME, end));
  }

  /** Such as the end of a time's window, or the start of the window with an end. */
  Expression call(WindowFunction.Kind kind, Expression time) {
    return Expression.call(new WindowFunction(kind, this), time);
  }
}
