package dev.tidemark.core.internal;

import java.time.DateTimeException;
import java.time.ZoneId;

/** Reads time zones. */
public final class Zones {
  private Zones() {}

  /** Every way to write UTC gives the same zone. */
  public static ZoneId parse(String text) {
    try {
      return ZoneId.of(text).normalized();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a time zone; write it like Europe/Paris, UTC or +05:30", e);
    }
  }
}
