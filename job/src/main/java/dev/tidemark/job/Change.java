package dev.tidemark.job;

import java.util.Locale;

/** How a result relates to earlier ones. Without allowed lateness, every result is an insert. */
public enum Change {
  /** The first result for this window and key. */
  INSERT,
  /** Replaces the earlier result for this window and key. */
  UPDATE,
  /** Withdraws an earlier result, whose values it repeats, because its session grew or merged. */
  RETRACT;

  /** The name as outputs spell it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
