package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a job must remember of the changes that it has been through. Every later checkpoint holds
 * it. A job that has never changed stores none.
 *
 * @param changes oldest first
 * @param aggregates by the id of a window stage
 * @param operatorIds on Flink, the operators whose state is not under their usual id, by that id
 */
public record JobHistory(
    List<ChangeReport> changes,
    Map<String, AggregateHistory> aggregates,
    Map<String, String> operatorIds)
    implements Serializable {
  public static final JobHistory NONE = new JobHistory(List.of(), Map.of(), Map.of());

  /** The name under which a checkpoint has it among its positions. */
  public static final String POSITION = "history";

  private static final int VERSION = 1;

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  public byte[] toBytes() {
    return Stored.toBytes(this::write);
  }

  private void write(DataOutput out) throws IOException {
    out.writeInt(VERSION);
    out.writeInt(changes.size());
    for (ChangeReport change : changes) {
      for (List<String> phrases : change.byOutcome().values()) {
        Stored.writeTexts(phrases, out);
      }
    }
    out.writeInt(aggregates.size());
    for (Map.Entry<String, AggregateHistory> stage : aggregates.entrySet()) {
      Stored.writeText(stage.getKey(), out);
      stage.getValue().write(out);
    }
    out.writeInt(operatorIds.size());
    for (Map.Entry<String, String> id : operatorIds.entrySet()) {
      Stored.writeText(id.getKey(), out);
      Stored.writeText(id.getValue(), out);
    }
  }

  /**
   * Reads what {@link #toBytes} gave.
   *
   * @param bytes null for a checkpoint that has none
   */
  public static JobHistory of(byte @Nullable [] bytes) {
    return bytes == null ? NONE : Stored.read(bytes, JobHistory::read);
  }

  private static JobHistory read(DataInput in) throws IOException {
    int version = in.readInt();
    if (version > VERSION) {
      throw Stored.newerFormat("the history of the job's changes", version, VERSION);
    }
    List<ChangeReport> changes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      changes.add(
          new ChangeReport(Stored.readTexts(in), Stored.readTexts(in), Stored.readTexts(in)));
    }
    Map<String, AggregateHistory> aggregates = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      aggregates.put(Stored.readText(in), AggregateHistory.read(in));
    }
    Map<String, String> operatorIds = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      operatorIds.put(Stored.readText(in), Stored.readText(in));
    }
    return new JobHistory(changes, aggregates, operatorIds);
  }
}
