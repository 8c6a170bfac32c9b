package dev.tidemark.jdbc.internal;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.jdbc.internal.control.ControlRow;
import dev.tidemark.jdbc.internal.sql.Column;
import dev.tidemark.jdbc.internal.sql.CursorKind;
import dev.tidemark.jdbc.internal.sql.Postgres;
import dev.tidemark.jdbc.internal.sql.Sql;
import dev.tidemark.job.internal.Texts;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How far a run may move its mark. It loads all that it can see, but the mark must stay at or below
 * any row that is still to come.
 *
 * @param value null if the mark may not move
 * @param waiting what the next run should know
 */
record Ceiling(@Nullable String value, ControlRow.@Nullable Waiting waiting) {
  /** No zone is further ahead of UTC. */
  private static final Duration FURTHEST_ZONE = Duration.ofHours(15);

  private static final Duration WAIT_FOR_WRITERS = Duration.ofMillis(500);
  private static final Duration LOOK_EVERY = Duration.ofMillis(20);

  /** Call it before any row is read. */
  static Ceiling of(
      SourceTable source, ControlRow row, boolean hasOverlap, Consumer<String> warnings) {
    CursorKind kind = row.kind();
    String highest = highestPlausible(source, kind, warnings);
    if (!(source.database() instanceof Postgres) || highest == null) {
      return new Ceiling(highest, null);
    }
    // A transaction that could still commit a lower value began before that one was read.
    OpenTransactions open = new OpenTransactions(source);
    open.limits(kind, hasOverlap).forEach(warnings);
    String value = kind == CursorKind.NUMBER ? highest : belowOpenTransactions(highest, kind, open);
    Set<String> writers = stillWriting(open);
    if (writers.isEmpty()) {
      return new Ceiling(value, null);
    }
    warnings.accept(
        "the mark waits for a transaction that is still open on "
            + Texts.quote(source.table().name())
            + "; later rows are loaded, and will be read again");
    // On a busy table some transaction is always open, so the mark then follows a run behind.
    ControlRow.Waiting earlier = row.waiting();
    return earlier != null && !Collections.disjoint(earlier.writers(), writers)
        ? new Ceiling(null, earlier)
        : new Ceiling(
            earlier == null ? null : earlier.mark(), new ControlRow.Waiting(value, writers));
  }

  /** One wrong date far in the future must not take the mark past all rows until then. */
  private static @Nullable String highestPlausible(
      SourceTable source, CursorKind kind, Consumer<String> warnings) {
    Sql plausible = SourceTable.ALL;
    if (kind != CursorKind.NUMBER) {
      LocalDateTime limit =
          LocalDateTime.ofInstant(
                  MonotonicClock.INSTANCE.instant().plus(FURTHEST_ZONE), ZoneOffset.UTC)
              .truncatedTo(ChronoUnit.SECONDS);
      plausible = source.cursorUpTo(limit.toString());
      if (source.highest(source.cursorFrom(limit.toString())).isPresent()) {
        warnings.accept(
            "some rows have a cursor far in the future; they are loaded, but do not move the mark, and are read again by every run");
      }
    } else if (source.cursor().family() != Column.Family.INTEGER
        && source.database() instanceof Postgres) {
      plausible = Sql.of(source.cursorSql() + "::float8 < 'Infinity'");
    }
    return source
        .highest(plausible)
        .flatMap(value -> kind.tryParse(value.toString()))
        .map(CursorKind::text)
        .orElse(null);
  }

  /** A transaction's now() is its start, even if it has written nothing yet. */
  private static String belowOpenTransactions(
      String highest, CursorKind kind, OpenTransactions open) {
    OpenTransactions.Oldest oldest = open.oldest();
    if (kind == CursorKind.INSTANT) {
      return kind.compare(highest, oldest.start().toString()) < 0
          ? highest
          : oldest.start().toString();
    }
    // The writers' zone is not known, but in any zone the highest value is not after now.
    return kind.before(highest, oldest.ageSeconds());
  }

  /** Those that had written the table by now, and do not end in a moment. */
  private static Set<String> stillWriting(OpenTransactions open) {
    Set<String> writers = open.writers();
    for (long looks = WAIT_FOR_WRITERS.dividedBy(LOOK_EVERY);
        looks > 0 && !writers.isEmpty();
        looks--) {
      LockSupport.parkNanos(LOOK_EVERY.toNanos());
      writers.retainAll(open.writers());
    }
    return writers;
  }
}
