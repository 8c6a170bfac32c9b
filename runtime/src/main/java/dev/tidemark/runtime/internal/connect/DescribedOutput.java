package dev.tidemark.runtime.internal.connect;

import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.formats.bytes.ResumePoint;
import dev.tidemark.formats.staged.StagedOutput;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.data.Column;
import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One output as a job's description has it, with the form in which its position is stored. */
public record DescribedOutput(JobDescription job, Subject subject) {
  /** The note with the checkpoint folder and the output's file or folder, as absolute paths. */
  private static final String WRITTEN_TO = "written-to";

  /** The note with the types of the output's columns. */
  private static final String TYPES = "types";

  /** These do not change what is written. */
  private static final Set<String> ORIGIN_KEYS = Set.of("index", "computed", "computed-before");

  enum Kind {
    STDOUT,
    TEXT_FILE,
    STAGED,
    DATABASE,
    TOPIC,
    DISCARDED
  }

  /** In the order of a run's tables: the job's outputs, and then those about the run. */
  public static List<DescribedOutput> allOf(JobDescription job) {
    return Stream.of(Subject.Role.OUTPUT, Subject.Role.REPORT)
        .flatMap(role -> job.subjects(role).stream())
        .map(subject -> new DescribedOutput(job, subject))
        .toList();
  }

  /** In the order in which {@link OutputTables#position} has them. */
  static List<DescribedOutput> inStoredOrder(JobDescription job) {
    List<DescribedOutput> all = allOf(job);
    List<Kind> connectors = all.stream().map(DescribedOutput::connector).toList();
    return all.stream()
        .sorted(
            Comparator.comparing((DescribedOutput each) -> connectors.indexOf(each.connector()))
                .thenComparing(DescribedOutput::kind))
        .toList();
  }

  /**
   * Adds to a description what a later change needs to know of this output.
   *
   * @param target null for standard output
   */
  public JobDescription withNotes(
      JobDescription described, List<Column> columns, @Nullable Target target, Path checkpoints) {
    List<Path> paths =
        target != null && target.connector().has(Connector.Capability.LOCAL_PATHS)
            ? Stream.of(checkpoints, Path.of(target.address()))
                .map(path -> path.toAbsolutePath().normalize())
                .toList()
            : List.of();
    return described.withNotes(
        subject, Map.of(TYPES, columns.stream().map(Column::dataType).toList(), WRITTEN_TO, paths));
  }

  private Kind connector() {
    return kind() == Kind.STDOUT || kind() == Kind.STAGED ? Kind.TEXT_FILE : kind();
  }

  String get(String key) {
    return String.join(", ", job.get(subject, key));
  }

  Kind kind() {
    return switch (get("to")) {
      case "stdout" -> Kind.STDOUT;
      case "file" -> get("format").equals("parquet") ? Kind.STAGED : Kind.TEXT_FILE;
      case "folder" -> Kind.STAGED;
      case "database" -> Kind.DATABASE;
      case "topic" -> Kind.TOPIC;
      default -> Kind.DISCARDED;
    };
  }

  public boolean isTopic() {
    return kind() == Kind.TOPIC;
  }

  /** Empty unless it is a file or a folder, and for a checkpoint of Tidemark 0.1. */
  Optional<Path> path() {
    return job.note(subject, WRITTEN_TO).stream().skip(1).map(Path::of).findFirst();
  }

  /** If not, the checkpoints are a copy, and their original may still be writing that output. */
  boolean hasSameCheckpointFolder(Path checkpoints) {
    return job.note(subject, WRITTEN_TO).indexOf(checkpoints.toString()) == 0;
  }

  /** The settings by which the two would write rows differently. */
  Set<String> layoutChanges(DescribedOutput now) {
    Set<String> keys = job.keysThatDiffer(subject, now.job, now.subject);
    keys.removeAll(ORIGIN_KEYS);
    List<String> types = job.note(subject, TYPES);
    List<String> typesNow = now.job.note(now.subject, TYPES);
    boolean isSame =
        kind() == Kind.TEXT_FILE ? types.size() == typesNow.size() : types.equals(typesNow);
    if (!types.isEmpty() && !isSame) {
      keys.add("columns");
    }
    return keys;
  }

  /** Reads this output's part of a position of several. */
  byte[] readPosition(DataInput in) throws IOException {
    if (kind() == Kind.TEXT_FILE) {
      return Stored.toBytes(ResumePoint.read(in)::save);
    }
    if (kind() == Kind.DATABASE) {
      byte[] own = Stored.readBytes(in);
      return Stored.toBytes(out -> Stored.writeBytes(own, out));
    }
    return kind() == Kind.STAGED ? StagedOutput.readPosition(in) : new byte[0];
  }

  /** The position of such an output before its first row. */
  public byte[] newPosition() {
    return switch (kind()) {
      case TEXT_FILE -> Stored.toBytes(ResumePoint.START::save);
      case STAGED -> StagedOutput.newPosition();
      case DATABASE -> Stored.toBytes(out -> Stored.writeBytes(new byte[0], out));
      default -> new byte[0];
    };
  }

  /** Whether, at that position, results from before the checkpoint have yet to appear in it. */
  boolean hasWaitingResults(byte[] position, Path checkpoints) {
    return switch (kind()) {
      case STAGED -> StagedOutput.hasUnpublishedRows(position);
      case DATABASE -> Connectors.named("jdbc").orElseThrow().hasWaitingRows(position, checkpoints);
      default -> false;
    };
  }

  @Override
  public String toString() {
    String place =
        switch (kind()) {
          case STDOUT -> "standard output";
          case DATABASE -> "the table " + get("table");
          case TOPIC -> "the topic " + get("topic");
          case DISCARDED -> "a blackhole";
          default -> path().map(Path::toString).orElse("a " + get("to"));
        };
    return subject + " in " + place;
  }
}
