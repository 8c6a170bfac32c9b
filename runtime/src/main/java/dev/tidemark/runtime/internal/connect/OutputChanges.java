package dev.tidemark.runtime.internal.connect;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.change.Refusal;
import dev.tidemark.engine.internal.checkpoint.ChangeReport;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.formats.bytes.ResumePoint;
import dev.tidemark.formats.output.OutputFile;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.runtime.internal.connect.DescribedOutput.Kind;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Matches a changed job's outputs with the saved ones. An output is known by where it goes, and not
 * by its stream: a file by its bytes, and a table or a topic by its name. No file is touched before
 * {@link #accept}, and none is ever overwritten.
 */
public final class OutputChanges {
  /** JSON Lines name the fields of each row. */
  private static final Set<String> FIELD_KEYS = Set.of("columns", "changes", "final");

  private final JobDescription now;
  private final Path checkpoints;
  private final ChangeReport report;
  private final Map<DescribedOutput, byte[]> positions;
  private final Map<DescribedOutput, DescribedOutput> origins = new HashMap<>();
  private final List<Runnable> cuts = new ArrayList<>();

  /**
   * Adds the outputs to the report.
   *
   * @param positions of all saved outputs
   * @throws Refusal if an output would become unreadable, or lose rows
   */
  public OutputChanges(
      Map<DescribedOutput, byte[]> positions,
      JobDescription now,
      Path checkpoints,
      ChangeReport report) {
    this.positions = positions;
    this.now = now;
    this.checkpoints = checkpoints.toAbsolutePath().normalize();
    this.report = report;
    List<DescribedOutput> outputs = DescribedOutput.allOf(now);
    outputs.forEach(output -> findOrigin(output).ifPresent(origin -> keep(origin, output)));
    dropped().forEach(this::drop);
    outputs.stream().filter(output -> !origins.containsKey(output)).forEach(this::add);
  }

  /** Takes apart the position of all of a job's outputs. */
  public static Map<DescribedOutput, byte[]> split(JobDescription job, byte[] position) {
    Map<DescribedOutput, byte[]> parts = new LinkedHashMap<>();
    Stored.fromBytes(
        position,
        in -> {
          for (DescribedOutput output : DescribedOutput.inStoredOrder(job)) {
            parts.put(output, output.readPosition(in));
          }
        });
    return parts;
  }

  /** Where all outputs of the changed job go on. */
  public byte[] position() {
    return Stored.toBytes(
        out -> {
          for (DescribedOutput output : DescribedOutput.inStoredOrder(now)) {
            out.write(originOf(output).map(this::positionOf).orElseGet(output::newPosition));
          }
        });
  }

  public Optional<DescribedOutput> originOf(DescribedOutput output) {
    return Optional.ofNullable(origins.get(output));
  }

  public List<DescribedOutput> dropped() {
    return positions.keySet().stream().filter(saved -> !origins.containsValue(saved)).toList();
  }

  /** Removes from the files that are no longer written the rows that will be made again. */
  public void accept() {
    cuts.forEach(Runnable::run);
  }

  private byte[] positionOf(DescribedOutput saved) {
    return requireNonNull(positions.get(saved));
  }

  private ResumePoint endOf(DescribedOutput savedFile) {
    return Stored.read(positionOf(savedFile), ResumePoint::read);
  }

  private Optional<DescribedOutput> findOrigin(DescribedOutput output) {
    return dropped().stream()
        .filter(saved -> saved.kind() == output.kind() && isSamePlace(saved, output))
        .min(Comparator.comparing(saved -> !saved.subject().equals(output.subject())));
  }

  private boolean isSamePlace(DescribedOutput saved, DescribedOutput output) {
    boolean isSameStream = saved.subject().equals(output.subject());
    boolean isSamePath = saved.path().isEmpty() ? isSameStream : saved.path().equals(output.path());
    return switch (output.kind()) {
      case TEXT_FILE ->
          endOf(saved).offset() == 0
              ? isSamePath
              : new OutputFile(output.path().orElseThrow()).holds(endOf(saved));
      case STAGED ->
          saved.layoutChanges(output).isEmpty()
              && (isSamePath
                  || (isSameStream && saved.hasWaitingResults(positionOf(saved), checkpoints)));
      case DATABASE -> saved.get("table").equals(output.get("table"));
      case TOPIC -> saved.get("topic").equals(output.get("topic"));
      case STDOUT, DISCARDED -> isSameStream;
    };
  }

  private void keep(DescribedOutput saved, DescribedOutput output) {
    origins.put(output, saved);
    report.kept().add(output.toString());
    Set<String> changes = saved.layoutChanges(output);
    if (changes.isEmpty()) {
      return;
    }
    boolean takesAnyFields = saved.get("format").equals("jsonl") && FIELD_KEYS.containsAll(changes);
    if (output.kind() == Kind.TEXT_FILE && endOf(saved).offset() > 0 && !takesAnyFields) {
      throw new Refusal(
          "%s would have rows of two forms, since %s"
              .formatted(
                  output.path().orElseThrow(),
                  saved.job().difference(saved.subject(), now, output.subject(), changes)),
          "write the results from here on to a file of another name");
    }
    refuseIfResultsWait(saved);
    report.added().add("the " + String.join(" and ", changes) + " of " + output);
  }

  private void refuseIfResultsWait(DescribedOutput saved) {
    if (saved.hasWaitingResults(positionOf(saved), checkpoints)) {
      throw new Refusal(
          "rows from before the checkpoint have yet to appear as " + saved,
          saved.kind() == Kind.DATABASE
              ? "resume the job unchanged, which writes them, and stop it with Ctrl-C"
              : "leave that output as it was, and write the new results to a further one");
    }
  }

  private void drop(DescribedOutput saved) {
    refuseIfResultsWait(saved);
    if (saved.kind() != Kind.TEXT_FILE) {
      report.dropped().add(saved.toString());
      return;
    }
    ResumePoint end = endOf(saved);
    Optional<OutputFile> file =
        saved
            .path()
            .filter(path -> saved.hasSameCheckpointFolder(checkpoints) && Files.isRegularFile(path))
            .map(OutputFile::new)
            .filter(found -> found.holds(end));
    file.ifPresent(found -> cuts.add(() -> found.cutBack(end)));
    String bytes = Texts.count(end.offset(), "byte");
    report
        .dropped()
        .add(
            file.isPresent()
                ? "%s, which ends with the %s that it had at the checkpoint".formatted(saved, bytes)
                : "%s; any rows after its first %s are from after the checkpoint, and are made again"
                    .formatted(saved, bytes));
  }

  private void add(DescribedOutput output) {
    if (output.path().filter(OutputChanges::hasContents).isPresent()) {
      throw new Refusal(
          "%s is not empty, and is not an output that can go on from the checkpoint"
              .formatted(output.path().get()),
          "move it away, or choose another name");
    }
    report.added().add(output.toString());
  }

  private static boolean hasContents(Path path) {
    File file = path.toFile();
    String[] entries = file.list();
    return entries != null ? entries.length > 0 : file.isFile() && file.length() > 0;
  }
}
