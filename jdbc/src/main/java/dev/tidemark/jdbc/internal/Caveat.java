package dev.tidemark.jdbc.internal;

/** A reason why a target lacks rows or values of its source, or may. The message has the remedy. */
public record Caveat(Caveat.Kind kind, String message) {
  /** Summaries have these names in lower case, so they stay as they are. */
  public enum Kind {
    /** The rows are copies of rows that are written elsewhere. */
    UNSEEN_ORIGIN,
    /** The role cannot see when other roles' transactions began. */
    UNSEEN_TRANSACTIONS,
    NUMBER_CURSOR,
    ZONELESS_CURSOR,
    REUSED_ROWID,
    ROW_SECURITY,
    /** The source is another one than before, or has gone back. */
    CHANGED_SOURCE,
    MISSING_ROWS,
    MISSING_FILES,
    ALTERED_VALUES
  }
}
