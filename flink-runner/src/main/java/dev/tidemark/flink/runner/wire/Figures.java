package dev.tidemark.flink.runner.wire;

import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalLong;

/** What is known of one input or stage. Counts add up over subtasks and over time. */
public final class Figures {
  /** Their order is stored, so new ones go last. */
  public enum Count {
    RECEIVED,
    EMITTED,
    LATE,
    FUTURE,
    MALFORMED,
    DUPLICATE,
    FILTERED,
    PARTIAL,
    BEHIND,
    ENTRIES
  }

  /** Where one subtask's watermarks stood before the input ended, and what held them. */
  public record Standing(long low, long output, String heldBy, int partitions) {
    public static final Standing NONE = new Standing(Long.MIN_VALUE, Long.MIN_VALUE, "", 0);

    public void write(DataOutput out) throws IOException {
      out.writeLong(low);
      out.writeLong(output);
      Stored.writeText(heldBy, out);
      out.writeInt(partitions);
    }

    public static Standing read(DataInput in) throws IOException {
      return new Standing(in.readLong(), in.readLong(), Stored.readText(in), in.readInt());
    }
  }

  private long[] counts = new long[Count.values().length];
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;
  private long highMark = Long.MIN_VALUE;
  private Standing standing = Standing.NONE;

  @SuppressWarnings("EnumOrdinal")
  public void add(Count count, long amount) {
    counts[count.ordinal()] += amount;
  }

  /** Adds all but the standing. */
  public void add(Figures other) {
    Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
    earliest = Math.min(earliest, other.earliest);
    latest = Math.max(latest, other.latest);
    highMark = Math.max(highMark, other.highMark);
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Count count) {
    return counts[count.ordinal()];
  }

  /** Notes the time of a readable row. */
  public void see(long time) {
    earliest = Math.min(earliest, time);
    latest = Math.max(latest, time);
  }

  /** Notes the time of a row that has passed the future guard. */
  public void raiseHighMark(long time) {
    highMark = Math.max(highMark, time);
  }

  public OptionalLong earliest() {
    return earliest <= latest ? OptionalLong.of(earliest) : OptionalLong.empty();
  }

  public OptionalLong latest() {
    return earliest <= latest ? OptionalLong.of(latest) : OptionalLong.empty();
  }

  public long highMark() {
    return highMark;
  }

  public Standing standing() {
    return standing;
  }

  public void setStanding(Standing now) {
    standing = now;
  }

  public void write(DataOutput out) throws IOException {
    Stored.writeLongs(counts, out);
    out.writeLong(earliest);
    out.writeLong(latest);
    out.writeLong(highMark);
    standing.write(out);
  }

  public static Figures read(DataInput in) throws IOException {
    Figures figures = new Figures();
    figures.counts = Arrays.copyOf(Stored.readLongs(in), figures.counts.length);
    figures.earliest = in.readLong();
    figures.latest = in.readLong();
    figures.highMark = in.readLong();
    figures.standing = Standing.read(in);
    return figures;
  }
}
