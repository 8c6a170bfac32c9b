package dev.tidemark.engine.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads checkpoint format 1, which Tidemark 0.1 wrote. It knows its job by {@link
 * FormatOneSentences}, and stores positions and state in order, without names.
 *
 * <pre>
 * "TMCK", 1
 * the header: the sentences, and the positions of the inputs, the outputs and the transaction
 * the lowest watermark of the inputs
 * the state of each step
 * CRC-32C
 * </pre>
 */
final class FormatOne implements Checkpoint {
  /** The counters and watermarks of a step that only reshaped, wrote or handed on rows. */
  private static final int HIDDEN_STEP_BYTES = 84;

  private final CheckpointBytes bytes;
  private final Map<String, List<String>> sentences = new LinkedHashMap<>();
  private final List<String> steps;
  private final List<byte[]> positions = new ArrayList<>();
  private final long stateStart;

  FormatOne(CheckpointBytes bytes) throws IOException {
    this.bytes = bytes;
    byte[] header = bytes.parseAt(CheckpointBytes.BODY_START, Stored::readBytes);
    stateStart = (long) CheckpointBytes.BODY_START + Integer.BYTES + header.length;
    DataInput fields = new DataInputStream(new ByteArrayInputStream(header));
    for (int left = fields.readInt(); left > 0; left--) {
      sentences.put(Stored.readText(fields), Stored.readTexts(fields));
    }
    steps = saved(FormatOneSentences.STEPS);
    // Hidden steps hold nothing that is restored, so a job may have other ones now.
    sentences.put(FormatOneSentences.STEPS, steps.stream().distinct().toList());
    for (int left = fields.readInt(); left > 0; left--) {
      positions.add(Stored.readBytes(fields));
    }
  }

  private List<String> saved(String about) {
    return sentences.getOrDefault(about, List.of());
  }

  @Override
  public Optional<String> difference(JobDescription job) {
    Map<String, List<String>> now = FormatOneSentences.of(job);
    for (String about :
        Stream.concat(sentences.keySet().stream(), now.keySet().stream()).toList()) {
      List<String> current = now.getOrDefault(about, List.of());
      if (!saved(about).equals(current)) {
        return Optional.of(
            "for %s it had %s, and this job has %s"
                .formatted(about, spell(saved(about)), spell(current)));
      }
    }
    return Optional.empty();
  }

  private static String spell(List<String> values) {
    return values.isEmpty() ? "nothing" : "'" + String.join(", ", values) + "'";
  }

  @Override
  public Optional<JobDescription> description() {
    return Optional.empty();
  }

  @Override
  public Map<String, List<String>> sentences() {
    return sentences;
  }

  @Override
  public boolean readsAlike(String input, JobDescription job) {
    String about = "reading " + Texts.quote(input);
    return saved(about).equals(FormatOneSentences.of(job).get(about));
  }

  @Override
  public List<String> declaredPartitions(String input) {
    return saved(FormatOneSentences.partitionsOf(input));
  }

  @Override
  public Map<String, byte[]> positions(List<String> names) {
    return named(positions, names);
  }

  static Map<String, byte[]> named(List<byte[]> positions, List<String> names) {
    Map<String, byte[]> named = new HashMap<>();
    for (int i = 0; i < Math.min(names.size(), positions.size()); i++) {
      named.put(names.get(i), positions.get(i));
    }
    return named;
  }

  @Override
  public String transaction() {
    return new String(positions.get(positions.size() - 1), UTF_8);
  }

  @Override
  public void restore(JobState state) {
    bytes.restore(stateStart, bytes.bodyEnd(), in -> readSteps(steps, state, in));
  }

  /**
   * @param steps the names of the inputs and then of the stages. A hidden step has the name of the
   *     stream that it reads, so it shows as a repeated name.
   */
  static void readSteps(List<String> steps, JobState state, DataInput in) throws IOException {
    in.readLong(); // The lowest watermark follows from those of the inputs.
    Map<String, JobState.Part> parts = state.parts();
    Set<String> restored = new HashSet<>();
    for (String name : steps) {
      if (restored.add(name)) {
        requireNonNull(parts.get(name)).reader().readFrom(in);
      } else {
        in.readFully(new byte[HIDDEN_STEP_BYTES]);
      }
    }
    state.afterRestore(restored);
  }
}
