package dev.tidemark.engine.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.Stored;
import it.unimi.dsi.fastutil.io.FastBufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads checkpoint format 2.
 *
 * <pre>
 * "TMCK", 2
 * the state of each node, one after the other
 * the index: the job's description, the positions by name, the transaction,
 *            and each node's id with the offset at which its state ends
 * the offset of the index
 * CRC-32C
 * </pre>
 *
 * <p>The index comes last so that state is streamed, and takes no second copy in memory. A reader
 * can still go straight to the state of any node, and pass over the others.
 */
final class FormatTwo implements Checkpoint {
  static final int VERSION = 2;

  private record Section(long start, long end) {}

  private final CheckpointBytes bytes;
  private final JobDescription job;
  private final Map<String, byte[]> positions = new HashMap<>();
  private final String transaction;
  private final Map<String, Section> sectionsById = new HashMap<>();

  FormatTwo(CheckpointBytes bytes) throws IOException {
    this.bytes = bytes;
    long indexStart = bytes.parseAt(bytes.bodyEnd() - Long.BYTES, DataInput::readLong);
    DataInput index =
        new DataInputStream(new ByteArrayInputStream(bytes.parseAt(indexStart, Stored::readBytes)));
    job = JobDescription.read(index);
    for (int left = index.readInt(); left > 0; left--) {
      positions.put(Stored.readText(index), Stored.readBytes(index));
    }
    transaction = Stored.readText(index);
    long start = CheckpointBytes.BODY_START;
    for (int left = index.readInt(); left > 0; left--) {
      String id = Stored.readText(index);
      long end = index.readLong();
      sectionsById.put(id, new Section(start, end));
      start = end;
    }
  }

  /**
   * @param transaction empty if the checkpoint commits none
   */
  static void write(Snapshot snapshot, String transaction, OutputStream target) throws IOException {
    MeasuredStream measured = new MeasuredStream(target);
    DataOutputStream out =
        new DataOutputStream(new FastBufferedOutputStream(measured, CheckpointBytes.BUFFER_BYTES));
    out.writeInt(CheckpointBytes.MAGIC);
    out.writeInt(VERSION);
    Map<String, Long> endsById = new LinkedHashMap<>();
    for (Map.Entry<String, JobState.Part> part : snapshot.state().parts().entrySet()) {
      part.getValue().writer().writeTo(out);
      out.flush();
      endsById.put(part.getKey(), measured.length);
    }
    out.flush();
    long indexStart = measured.length;
    Stored.writeBytes(
        Stored.toBytes(index -> writeIndex(snapshot, transaction, endsById, index)), out);
    out.writeLong(indexStart);
    out.flush();
    out.writeInt((int) measured.getChecksum().getValue());
    out.flush();
  }

  private static void writeIndex(
      Snapshot snapshot, String transaction, Map<String, Long> endsById, DataOutput out)
      throws IOException {
    snapshot.job().write(out);
    out.writeInt(snapshot.positions().size());
    for (Map.Entry<String, byte[]> position : snapshot.positions().entrySet()) {
      Stored.writeText(position.getKey(), out);
      Stored.writeBytes(position.getValue(), out);
    }
    Stored.writeText(transaction, out);
    out.writeInt(endsById.size());
    for (Map.Entry<String, Long> end : endsById.entrySet()) {
      Stored.writeText(end.getKey(), out);
      out.writeLong(end.getValue());
    }
  }

  @Override
  public Optional<String> difference(JobDescription now) {
    return job.difference(now);
  }

  @Override
  public Optional<JobDescription> description() {
    return Optional.of(job);
  }

  @Override
  public JobHistory history() {
    return JobHistory.of(positions.get(JobHistory.POSITION));
  }

  @Override
  public <T> Optional<T> peek(String id, Stored.Parser<T> parser) {
    try {
      return Optional.of(bytes.parseAt(requireNonNull(sectionsById.get(id)).start(), parser));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean readsAlike(String input, JobDescription now) {
    Subject subject = Subject.input(input);
    return job.has(subject)
        && JobDescription.CHANGEABLE_INPUT_KEYS.containsAll(
            job.keysThatDiffer(subject, now, subject));
  }

  @Override
  public List<String> declaredPartitions(String input) {
    return job.get(Subject.input(input), "partitions");
  }

  @Override
  public Map<String, byte[]> positions(List<String> names) {
    Map<String, byte[]> asked = new HashMap<>(positions);
    asked.keySet().retainAll(names);
    return asked;
  }

  @Override
  public String transaction() {
    return transaction;
  }

  @Override
  public void restore(JobState state) {
    restore(state, id -> id);
  }

  @Override
  public void restore(JobState state, Function<String, @Nullable String> savedIds) {
    Set<String> restored = new HashSet<>();
    for (Map.Entry<String, JobState.Part> part : state.parts().entrySet()) {
      Section section = sectionsById.get(savedIds.apply(part.getKey()));
      if (section != null) {
        bytes.restore(section.start(), section.end(), part.getValue().reader());
        restored.add(part.getKey());
      }
    }
    state.afterRestore(restored);
  }

  /** Keeps the checksum and the length. {@link DataOutputStream#size} would stop at 2 GiB. */
  private static final class MeasuredStream extends CheckedOutputStream {
    long length;

    MeasuredStream(OutputStream target) {
      super(target, new CRC32C());
    }

    @Override
    public void write(int value) throws IOException {
      super.write(value);
      length++;
    }

    @Override
    public void write(byte[] values, int offset, int count) throws IOException {
      super.write(values, offset, count);
      length += count;
    }
  }
}
