package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.ScriptNotes;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.engine.internal.state.SavedAggregate;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** One stage as a job's description has it. */
record DescribedStage(JobDescription job, String id) {
  private static final Set<String> STATELESS =
      Set.of("filter", "select", "union", "unnest", "watch");

  static List<DescribedStage> allOf(JobDescription job) {
    return job.subjects(Subject.Role.STAGE).stream()
        .map(stage -> new DescribedStage(job, stage.id()))
        .toList();
  }

  Subject subject() {
    return Subject.stage(id);
  }

  List<String> get(String key) {
    return job.get(subject(), key);
  }

  List<String> note(String key) {
    return job.note(subject(), key);
  }

  /** Empty if the id is that of an input. */
  String kind() {
    return String.join("", get("kind"));
  }

  boolean isInput() {
    return kind().isEmpty();
  }

  boolean isWindow() {
    return kind().equals("window");
  }

  boolean isSession() {
    return String.join("", get("window")).startsWith("session");
  }

  /** Such a stage saves only its counts. */
  boolean isStateless() {
    return STATELESS.contains(kind());
  }

  /** Whether each of its rows is one that it was given, with the same event time. */
  boolean passesRowsOn() {
    return switch (kind()) {
      case "filter", "select", "union", "dedup", "reorder" -> true;
      default -> false;
    };
  }

  /** Whether it may hold such rows until the watermark reaches them. */
  boolean delaysRows() {
    return kind().equals("reorder") || get("first-by").contains("event time");
  }

  /** Whether a result may depend on any earlier row, however old. */
  boolean needsAllRows() {
    return switch (kind()) {
      case "totals", "over", "table join", "temporal join" -> true;
      case "top-n", "sort" -> !get("emits").contains("each time");
      default -> false;
    };
  }

  List<DescribedStage> from() {
    return get("from").stream().map(input -> new DescribedStage(job, input)).toList();
  }

  /** The ids of the outputs that its rows lead to. */
  Set<String> outputs() {
    Set<String> reached = new HashSet<>(Set.of(id));
    for (DescribedStage stage : allOf(job)) {
      if (!Collections.disjoint(reached, stage.get("from"))) {
        reached.add(stage.id());
      }
    }
    reached.removeIf(stream -> !job.has(Subject.output(stream)));
    return reached;
  }

  List<SavedAggregate> aggregates() {
    boolean hasNotes = !note(ScriptNotes.KEY).isEmpty();
    List<String> names = hasNotes ? note(ScriptNotes.AGGREGATES) : get("agg");
    List<String> forms = hasNotes ? note(ScriptNotes.AGGREGATE_FORMS) : names;
    return IntStream.range(0, names.size())
        .mapToObj(index -> new SavedAggregate(names.get(index), forms.get(index)))
        .toList();
  }

  @Override
  public String toString() {
    return (isInput() ? Subject.input(id) : subject()).toString();
  }
}
