package dev.tidemark.jdbc.internal.control;

import dev.tidemark.jdbc.internal.sql.CursorKind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One mark, as it is stored.
 *
 * @param run the number of the run that owns it, which only that run's changes match; 0 if it is
 *     new
 * @param mark null at the start
 * @param source where its rows last came from
 * @param shape the cursor, id and columns that its rows were loaded with; empty to take any
 * @param waiting a later value that it may move to when some transactions have ended
 */
public record ControlRow(
    String name,
    long run,
    CursorKind kind,
    @Nullable String mark,
    String source,
    String shape,
    @Nullable Waiting waiting) {
  /** A cursor value, and the transactions that were writing the table when it was the highest. */
  public record Waiting(String mark, Set<String> writers) {}

  public static ControlRow fresh(String name) {
    return new ControlRow(name, 0, CursorKind.NUMBER, null, "", "", null);
  }

  public ControlRow withMark(@Nullable String value) {
    return new ControlRow(name, run, kind, value, source, shape, waiting);
  }

  public ControlRow withKind(CursorKind value) {
    return new ControlRow(name, run, value, mark, source, shape, waiting);
  }

  public ControlRow withWaiting(@Nullable Waiting value) {
    return new ControlRow(name, run, kind, mark, source, shape, value);
  }

  public ControlRow withOrigin(String newSource, String newShape) {
    return new ControlRow(name, run, kind, mark, newSource, newShape, waiting);
  }

  ControlRow inNextRun() {
    return new ControlRow(name, run + 1, kind, mark, source, shape, waiting);
  }
}
