package dev.tidemark.flink.runner.stage;

import static java.util.Objects.requireNonNull;

import dev.tidemark.flink.runner.wire.LedgerShare;
import dev.tidemark.flink.runner.wire.RowValues;
import dev.tidemark.job.Codec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.api.common.state.ValueState;
import org.jspecify.annotations.Nullable;

/** The rows that a stage keeps for one key, by time and then by arrival. */
public final class Timeline {
  /** A row that is kept. */
  static final class Kept {
    final long time;
    final long arrival;
    final RowValues rowValues;
    final @Nullable LedgerShare ledgerShare;
    boolean hasPartner;

    Kept(long time, long arrival, RowValues rowValues, @Nullable LedgerShare ledgerShare) {
      this.time = time;
      this.arrival = arrival;
      this.rowValues = rowValues;
      this.ledgerShare = ledgerShare;
    }
  }

  private final NavigableMap<Long, List<Kept>> rows = new TreeMap<>();

  static Timeline in(ValueState<Timeline> state) throws IOException {
    Timeline kept = state.value();
    return kept == null ? new Timeline() : kept;
  }

  void putInto(ValueState<Timeline> state) throws IOException {
    state.update(rows.isEmpty() ? null : this);
  }

  /** Returns whether it is the first row with its time. */
  boolean add(Kept row) {
    List<Kept> atTime = rows.computeIfAbsent(row.time, time -> new ArrayList<>(1));
    atTime.add(row);
    return atTime.size() == 1;
  }

  /** Both ends are included. */
  Collection<List<Kept>> between(long first, long last) {
    return rows.subMap(first, true, last, true).values();
  }

  static List<Kept> removeAt(long time, ValueState<Timeline> state) throws IOException {
    Timeline timeline = in(state);
    List<Kept> removed = requireNonNull(timeline.rows.remove(time));
    timeline.putInto(state);
    return removed;
  }

  /** How it is stored. */
  public static final class Format implements Codec<Timeline> {
    @Override
    public void write(Timeline timeline, DataOutput out) throws IOException {
      for (List<Kept> atTime : timeline.rows.values()) {
        for (Kept row : atTime) {
          out.writeBoolean(true);
          out.writeLong(row.time);
          out.writeLong(row.arrival);
          row.rowValues.write(out);
          LedgerShare.write(row.ledgerShare, out);
          out.writeBoolean(row.hasPartner);
        }
      }
      out.writeBoolean(false);
    }

    @Override
    public Timeline read(DataInput in) throws IOException {
      Timeline timeline = new Timeline();
      while (in.readBoolean()) {
        Kept row = new Kept(in.readLong(), in.readLong(), RowValues.read(in), LedgerShare.read(in));
        row.hasPartner = in.readBoolean();
        timeline.add(row);
      }
      return timeline;
    }
  }
}
