package dev.tidemark.flink.runner.topic;

import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.job.internal.Stored;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** Deals a topic's partitions out to the readers. They tell it when the topic has grown. */
final class PartitionEnumerator
    implements SplitEnumerator<PartitionSplit, PartitionEnumerator.State> {
  /**
   * Tells a reader that it has all its partitions, and so may start.
   *
   * @param attempt the same for all readers, and another after each failure
   */
  record Start(String attempt) implements SourceEvent {}

  /** A reader has seen that the topic has this many partitions. */
  record Grown(int partitions) implements SourceEvent {}

  /**
   * @param partitions how many have been made into splits
   */
  record State(int partitions, List<PartitionSplit> unassigned) {}

  private final SplitEnumeratorContext<PartitionSplit> context;
  private final String topic;
  private final List<PartitionSplit> unassigned;
  private int partitions;
  private String attempt = UUID.randomUUID().toString();

  PartitionEnumerator(SplitEnumeratorContext<PartitionSplit> context, String topic, State state) {
    this.context = context;
    this.topic = topic;
    partitions = state.partitions();
    unassigned = new ArrayList<>(state.unassigned());
  }

  void growTo(int count) {
    for (; partitions < count; partitions++) {
      unassigned.add(PartitionSplit.added(topic, partitions));
    }
  }

  @Override
  public void addReader(int subtask) {
    assignTo(subtask);
    context.sendEventToSourceReader(subtask, new Start(attempt));
  }

  private void assignTo(int subtask) {
    Predicate<PartitionSplit> isOwn =
        split -> split.partition() % context.currentParallelism() == subtask;
    List<PartitionSplit> own = unassigned.stream().filter(isOwn).toList();
    if (!own.isEmpty()) {
      unassigned.removeIf(isOwn);
      context.assignSplits(new SplitsAssignment<>(Map.of(subtask, own)));
    }
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    growTo(((Grown) event).partitions());
    context.registeredReaders().keySet().forEach(this::assignTo);
  }

  /**
   * All operators feed the one ledger, so a failure resets every reader before any starts again.
   */
  @Override
  public void addSplitsBack(List<PartitionSplit> splits, int subtask) {
    unassigned.addAll(splits);
    attempt = UUID.randomUUID().toString();
  }

  @Override
  public State snapshotState(long checkpoint) {
    return new State(partitions, List.copyOf(unassigned));
  }

  @Override
  public void start() {}

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public void close() {}

  /**
   * Version 3 is the state of Flink's Kafka connector, which Tidemark 0.1.0 stored. That lists
   * every split, each with a code for whether a reader has it.
   */
  static final class StateSerializer implements SimpleVersionedSerializer<State> {
    private static final int CONNECTOR = 3;
    private static final int CONNECTORS_UNASSIGNED = 1;
    private static final int VERSION = 4;

    private final PartitionSplit.Serializer splits = new PartitionSplit.Serializer();

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(State state) {
      return Stored.toBytes(
          out -> {
            out.writeInt(state.partitions());
            out.writeInt(splits.getVersion());
            out.writeInt(state.unassigned().size());
            for (PartitionSplit split : state.unassigned()) {
              Stored.writeBytes(splits.serialize(split), out);
            }
          });
    }

    @Override
    public State deserialize(int version, byte[] bytes) throws IOException {
      if (version != CONNECTOR && version != VERSION) {
        throw Failures.savedByNewerRelease();
      }
      DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
      int partitions = in.readInt();
      int splitVersion = in.readInt();
      List<PartitionSplit> unassigned = new ArrayList<>();
      for (int left = version == CONNECTOR ? partitions : in.readInt(); left > 0; left--) {
        PartitionSplit split = splits.deserialize(splitVersion, Stored.readBytes(in));
        if (version != CONNECTOR || in.readInt() == CONNECTORS_UNASSIGNED) {
          unassigned.add(split);
        }
      }
      return new State(partitions, unassigned);
    }
  }
}
