package dev.tidemark.flink.runner.wire;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.ledger.TimeRange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;

/** What is known of one input or stage. Counts add up over subtasks and over time. */
public final class Figures {
  private static final List<Fate> STORED_FATES =
      List.of(Fate.LATE, Fate.FUTURE, Fate.MALFORMED, Fate.DUPLICATE, Fate.FILTERED, Fate.PARTIAL);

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

  private final RowCounts rows = new RowCounts();
  private final TimeRange times = new TimeRange();
  private final TimeRange lostTimes = new TimeRange();
  private long emitted;
  private long stateEntries;
  private long highMark = Long.MIN_VALUE;
  private Standing standing = Standing.NONE;

  /**
   * An input's ledger. A stage uses it only for the rows that it received and found late, and books
   * its failed results as malformed.
   */
  public RowCounts rows() {
    return rows;
  }

  /** The event times of an input's readable rows. */
  public TimeRange times() {
    return times;
  }

  /** Those of its late and partial rows. */
  public TimeRange lostTimes() {
    return lostTimes;
  }

  public void addEmitted(long count) {
    emitted += count;
  }

  public long emitted() {
    return emitted;
  }

  public void addStateEntries(long change) {
    stateEntries += change;
  }

  public long stateEntries() {
    return stateEntries;
  }

  /** Adds all but the standing. */
  public void add(Figures other) {
    rows.add(other.rows);
    times.include(other.times);
    lostTimes.include(other.lostTimes);
    emitted += other.emitted;
    stateEntries += other.stateEntries;
    highMark = Math.max(highMark, other.highMark);
  }

  /** Notes the time of a row that has passed the future guard. */
  public void raiseHighMark(long time) {
    highMark = Math.max(highMark, time);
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
    Stored.writeLongs(
        new long[] {
          rows.read(),
          emitted,
          rows.late(),
          rows.future(),
          rows.malformed(),
          rows.duplicate(),
          rows.filtered(),
          rows.partial(),
          rows.behind(),
          stateEntries,
          lostTimes.earliest().orElse(Long.MAX_VALUE),
          lostTimes.latest().orElse(Long.MIN_VALUE)
        },
        out);
    times.save(out);
    out.writeLong(highMark);
    standing.write(out);
  }

  public static Figures read(DataInput in) throws IOException {
    Figures figures = new Figures();
    PrimitiveIterator.OfLong counts = Arrays.stream(Stored.readLongs(in)).iterator();
    figures.rows.addRead(counts.nextLong());
    figures.emitted = counts.nextLong();
    for (Fate fate : STORED_FATES) {
      figures.rows.book(fate, counts.nextLong());
    }
    figures.rows.addBehind(counts.nextLong());
    figures.stateEntries = counts.nextLong();
    figures.times.restore(in);
    if (counts.hasNext()) {
      long earliest = counts.nextLong();
      long latest = counts.nextLong();
      if (earliest <= latest) {
        figures.lostTimes.include(earliest);
        figures.lostTimes.include(latest);
      }
    } else if (figures.rows.late() + figures.rows.partial() > 0) {
      // Earlier releases did not store the times of lost rows.
      figures.lostTimes.include(figures.times);
    }
    figures.highMark = in.readLong();
    figures.standing = Standing.read(in);
    return figures;
  }
}
