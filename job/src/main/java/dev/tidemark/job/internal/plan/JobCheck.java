package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.Nearest;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Finds the mistakes that can be seen in a job without its input. */
final class JobCheck {
  private JobCheck() {}

  static void checkStreams(Job job) {
    List<String> known = new ArrayList<>();
    for (InputSpec input : job.inputs()) {
      addName(input.name(), known);
    }
    for (StageSpec stage : job.stages()) {
      checkSources(job, stage, known);
      addName(stage.name(), known);
    }
    for (OutputSpec output : job.outputs()) {
      checkOutput(job, output);
      known.remove(output.stream());
    }
    for (String stream : known) {
      if (job.stage(stream).orElse(null) instanceof StageSpec.Window window
          && window.firing().early() != null) {
        throw new JobMistake(
            new Use(stream, "early"),
            "later stages see only final results, and "
                + Texts.quote(stream)
                + " is not written; give it an out, or leave out early");
      }
      if (!job.isRead(stream) && !(job.stage(stream).orElse(null) instanceof StageSpec.Judge)) {
        throw new JobMistake(
            new Use(stream, ""),
            "nothing reads "
                + Texts.quote(stream)
                + ", so its rows would be lost; feed it to a stage"
                + (job.stage(stream).isPresent() ? ", give it an out," : "")
                + " or remove it");
      }
    }
  }

  private static void addName(String name, List<String> known) {
    if (known.contains(name)) {
      throw new JobMistake(
          new Use(name, ""),
          Texts.quote(name) + " names two streams; give each input and stage its own name");
    }
    known.add(name);
  }

  private static void checkSources(Job job, StageSpec stage, List<String> known) {
    Use use = new Use(stage.name(), "from");
    for (String source : stage.from()) {
      if (!known.contains(source)) {
        throw new JobMistake(
            use,
            job.stage(source).isPresent()
                ? "a stage can read only what stands above it; move " + Texts.quote(source) + " up"
                : "there is no input or stage "
                    + Texts.quote(source)
                    + "; did you mean "
                    + Texts.quote(Nearest.of(source, known))
                    + "?");
      }
    }
    if (new HashSet<>(stage.from()).size() < stage.from().size()) {
      throw new JobMistake(
          use,
          "a stage cannot read one stream twice; to join a stream with itself, pass one side through a filter or a union");
    }
    checkTables(job, stage);
    if ((stage instanceof StageSpec.Join join && join.leftKey().size() != join.rightKey().size())
        || (stage instanceof StageSpec.Lookup lookup
            && lookup.key().size() != lookup.tableKey().size())) {
      throw new JobMistake(
          new Use(stage.name(), "right-key"),
          "the two sides of a join need keys with the same number of columns");
    }
  }

  /** An input without an event time is a table, which only a look-up reads. */
  private static void checkTables(Job job, StageSpec stage) {
    for (String source : stage.from()) {
      boolean isTable =
          job.inputs().stream()
              .anyMatch(input -> input.name().equals(source) && !input.hasEventTime());
      boolean needsTable =
          stage instanceof StageSpec.Lookup lookup && lookup.table().equals(source);
      if (isTable != needsTable) {
        throw new JobMistake(
            new Use(stage.name(), "from"),
            Texts.quote(source)
                + (isTable
                    ? " is a table, and has no event time; read it with lookup: [STREAM, "
                        + source
                        + "]"
                    : " is no table to look rows up in; name an input that is a database's table, or use join"));
      }
    }
  }

  private static void checkOutput(Job job, OutputSpec output) {
    boolean isWindow = job.stage(output.stream()).orElse(null) instanceof StageSpec.Window;
    if (isWindow != output.columns().isEmpty()) {
      throw new JobMistake(
          new Use(output.stream(), "columns"),
          isWindow
              ? "a window's results are written whole; leave out columns"
              : "say what to write of each row of "
                  + Texts.quote(output.stream())
                  + ", as in columns: [a, b]");
    }
  }
}
