package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Keys;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.SetAsideRow;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a user's event into a row of a batch. */
record EventEncoder<E>(
    TimestampExtractor<? super E> times,
    @Nullable TimestampExtractor<? super E> arrivals,
    @Nullable Function<? super E, @Nullable String> partitionOf,
    Function<? super E, @Nullable String> keyOf,
    Predicate<? super E> isMarker,
    AggregatePlan<E> plan,
    PartitionTable partitions) {

  /** What a malformed row carries: the event for the user, and the problem as its text. */
  private record Unreadable(Object event, String problem) {
    @Override
    public String toString() {
      return problem;
    }
  }

  void append(E event, EventBatch batch) {
    int row = batch.startRow();
    batch.setTime(row, times.extractTimestamp(event));
    if (arrivals != null) {
      batch.setArrival(row, arrivals.extractTimestamp(event));
    }
    if (partitionOf != null) {
      batch.setPartition(row, partitions.slotOf(orEmpty(partitionOf.apply(event))));
    }
    Keys.appendColumn(orEmpty(keyOf.apply(event)), batch.keys());
    String problem = plan.writeValues(event, batch, row);
    if (problem != null) {
      batch.attach(row, new Unreadable(event, problem));
      batch.endRow(EventBatch.Kind.MALFORMED);
    } else {
      batch.attach(row, event);
      batch.endRow(isMarker.test(event) ? EventBatch.Kind.MARKER : EventBatch.Kind.EVENT);
    }
  }

  @SuppressWarnings("unchecked") // Only append attaches anything.
  E eventOf(SetAsideRow row) {
    Object attached = requireNonNull(row.batch().attachment(row.index()));
    return (E) (attached instanceof Unreadable unreadable ? unreadable.event() : attached);
  }

  private static String orEmpty(@Nullable String text) {
    return text == null ? "" : text;
  }
}
