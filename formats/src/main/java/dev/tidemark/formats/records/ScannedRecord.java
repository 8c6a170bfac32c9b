package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The record that a scanner has just found, with the wanted fields in order. It is reused. */
public final class ScannedRecord {
  /** Writes a field's bytes without the escapes of its format. */
  interface Unescaper {
    void append(byte[] bytes, int start, int end, Bytes target);
  }

  private final Bytes scratch = new Bytes();
  private final Bytes widened = new Bytes();
  final int[] starts;
  final int[] ends;
  final boolean[] escaped;
  final boolean[] typed;

  /** What the fields' bounds refer to: the reader's buffer, unless they had to be rewritten. */
  byte[] bytes = new byte[0];

  int textStart;
  int textEnd;
  long line;

  /** How many lines the scan moved on by. */
  int lineBreaks;

  /** False for what lies between records: blank lines, comments, a JSON array's punctuation. */
  boolean isData;

  @Nullable String problem;

  ScannedRecord(int fields) {
    starts = new int[fields];
    ends = new int[fields];
    escaped = new boolean[fields];
    typed = new boolean[fields];
  }

  void setData(byte[] buffer, int start, int end, int breaks) {
    bytes = buffer;
    textStart = start;
    textEnd = end;
    lineBreaks = breaks;
    isData = true;
    problem = null;
  }

  void setSkipped(int breaks) {
    lineBreaks = breaks;
    isData = false;
  }

  /** Moves all fields to a scratch array, and unescapes those marked as {@link #escaped}. */
  void unescape(Unescaper unescaper) {
    scratch.clear();
    for (int field = 0; field < starts.length; field++) {
      int start = scratch.length();
      if (escaped[field]) {
        unescaper.append(bytes, starts[field], ends[field], scratch);
      } else {
        scratch.append(bytes, starts[field], ends[field] - starts[field]);
      }
      starts[field] = start;
      ends[field] = scratch.length();
    }
    bytes = scratch.array();
  }

  void setFields(IntFunction<String> textOfField) {
    scratch.clear();
    for (int field = 0; field < starts.length; field++) {
      starts[field] = scratch.length();
      scratch.append(textOfField.apply(field));
      ends[field] = scratch.length();
    }
    bytes = scratch.array();
  }

  public byte[] bytes() {
    return bytes;
  }

  /** A missing field starts where it ends. */
  public int start(int field) {
    return starts[field];
  }

  public int end(int field) {
    return ends[field];
  }

  /** Whether the format itself says how the field is written, as JSON does for a bare number. */
  public boolean isTyped(int field) {
    return typed[field];
  }

  public String text(int field) {
    return Texts.decode(bytes, starts[field], ends[field]);
  }

  /** Where the whole record starts in the reader's buffer. */
  public int textStart() {
    return textStart;
  }

  public int textEnd() {
    return textEnd;
  }

  /** The line on which the record starts, from 1. */
  public long line() {
    return line;
  }

  /** What is wrong with the record as a whole, in which case it has no fields. */
  public @Nullable String problem() {
    return problem;
  }

  /** Gives one field a value from outside the record. */
  public void replaceField(int field, Bytes value) {
    if (bytes != widened.array()) {
      widened.clear();
      for (int other = 0; other < starts.length; other++) {
        int start = widened.length();
        widened.append(bytes, starts[other], ends[other] - starts[other]);
        starts[other] = start;
        ends[other] = widened.length();
      }
    }
    starts[field] = widened.length();
    widened.append(value.array(), 0, value.length());
    ends[field] = widened.length();
    bytes = widened.array();
  }
}
