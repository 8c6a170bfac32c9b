package dev.tidemark.job.internal;

/**
 * Picks some of a row's text fields, such as those of a key, and joins them as {@link Keys}
 * describes. One thread owns it; what it selected is valid until the next row.
 */
public final class FieldSelector {
  private final int[] picked;
  private final boolean picksAll;
  private final Bytes joined = new Bytes();
  private byte[] array = joined.array();
  private int start;
  private int length;

  /** Picks those positions, in that order, from rows with that many fields. */
  public FieldSelector(int fieldCount, int... picked) {
    this.picked = picked.clone();
    boolean inPlace = picked.length == fieldCount;
    for (int i = 0; i < picked.length; i++) {
      inPlace &= picked[i] == i;
    }
    picksAll = inPlace;
  }

  /** Picks all of a row's fields, however many there are. */
  public static FieldSelector all() {
    return new FieldSelector(0);
  }

  public void select(EventBatch batch, int row) {
    byte[] fields = batch.fields().array();
    int from = batch.fieldsStart(row);
    if (picksAll) {
      point(fields, from, batch.fieldsLength(row));
      return;
    }
    int limit = from + batch.fieldsLength(row);
    joined.truncate(0);
    for (int i = 0; i < picked.length; i++) {
      int at = from;
      for (int skipped = 0; skipped < picked[i]; skipped++) {
        at = endOfField(fields, at, limit) + 1;
      }
      if (i > 0) {
        joined.append(Keys.SEPARATOR);
      }
      joined.append(fields, at, endOfField(fields, at, limit) - at);
    }
    point(joined.array(), 0, joined.length());
  }

  private void point(byte[] newArray, int newStart, int newLength) {
    // Storing a reference costs the collector's barrier, and it rarely changes.
    if (array != newArray) {
      array = newArray;
    }
    start = newStart;
    length = newLength;
  }

  private static int endOfField(byte[] fields, int from, int limit) {
    int at = from;
    while (at < limit && fields[at] != Keys.SEPARATOR) {
      at++;
    }
    return at;
  }

  public byte[] array() {
    return array;
  }

  public int start() {
    return start;
  }

  public int length() {
    return length;
  }

  public void appendTo(Bytes target) {
    target.append(array, start, length);
  }
}
