package dev.tidemark.cli.load;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.cli.terminal.TextTable;
import dev.tidemark.jdbc.internal.MarkStore;
import dev.tidemark.jdbc.internal.control.Run;
import dev.tidemark.jdbc.internal.sql.Database;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that show and move the marks of a target. */
final class MarkCommands {
  private MarkCommands() {}

  private static void show(
      List<Run> runs, String key, Terminal terminal, LoadTargetOptions target) {
    TextTable table =
        new TextTable("table", "mark", "run", "started", "outcome", "read", "written");
    List<Map<String, @Nullable Object>> all = new ArrayList<>();
    for (Run run : runs) {
      table.add(
          run.name(),
          requireNonNullElse(run.after(), "start"),
          run.number(),
          run.started(),
          run.outcome(),
          run.read(),
          run.written());
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      fields.put("table", run.name());
      fields.put("mark", run.after());
      fields.put("previous_mark", run.before());
      fields.put("run", run.number());
      fields.put("started", run.started());
      fields.put("updated", run.updated());
      fields.put("outcome", run.outcome());
      fields.put("read", run.read());
      fields.put("written", run.written());
      all.add(fields);
    }
    terminal.print(runs.isEmpty() ? List.of("There are no marks yet.") : table.lines());
    target.summarize(Map.of(key, all));
  }

  @Command(
      name = "marks",
      header = "Show each mark of a target, with its last run.",
      footer = "  tidemark load marks --to jdbc:sqlite:copy.db")
  static final class Marks implements Callable<Integer> {
    @Mixin LoadTargetOptions target = new LoadTargetOptions();

    private final Terminal terminal;

    Marks(Terminal terminal) {
      this.terminal = terminal;
    }

    @Override
    public Integer call() {
      try (Database database = target.openDatabase(false)) {
        MarkStore book = new MarkStore(database);
        show(
            book.marks().stream().flatMap(mark -> book.history(mark.name(), 1).stream()).toList(),
            "marks",
            terminal,
            target);
      }
      return ExitStatus.DONE;
    }
  }

  @Command(
      name = "history",
      header = "Show a mark's latest runs.",
      footer = "  tidemark load history --to jdbc:sqlite:copy.db --table orders --last 5")
  static final class History implements Callable<Integer> {
    @Mixin LoadTargetOptions target = new LoadTargetOptions();

    @Option(
        names = "--table",
        paramLabel = "TABLE",
        description = "The target's table, if it has several marks.")
    @Nullable String table;

    @Option(names = "--last", paramLabel = "N", description = "How many runs; 20 by default.")
    int last = 20;

    private final Terminal terminal;

    History(Terminal terminal) {
      this.terminal = terminal;
    }

    @Override
    public Integer call() {
      try (Database database = target.openDatabase(false)) {
        MarkStore book = new MarkStore(database);
        show(book.history(book.mark(table).name(), Math.max(1, last)), "runs", terminal, target);
      }
      return ExitStatus.DONE;
    }
  }

  @Command(
      name = "rewind",
      header =
          "Move a mark back, so that the next load reads from there. It also accepts a changed schema.",
      footer = "  tidemark load rewind --to jdbc:sqlite:copy.db --table orders --mark start")
  static final class Rewind implements Callable<Integer> {
    @Mixin LoadTargetOptions target = new LoadTargetOptions();

    @Option(
        names = "--table",
        paramLabel = "TABLE",
        description = "The target's table, if it has several marks.")
    @Nullable String table;

    @Option(
        names = "--mark",
        paramLabel = "VALUE",
        required = true,
        description = "A value of the cursor, start, or same.")
    String mark = "";

    private final Terminal terminal;

    Rewind(Terminal terminal) {
      this.terminal = terminal;
    }

    @Override
    public Integer call() {
      try (Database database = target.openDatabase(false)) {
        MarkStore book = new MarkStore(database);
        show(
            book.history(book.rewind(book.mark(table), mark).name(), 1), "marks", terminal, target);
      }
      return ExitStatus.DONE;
    }
  }
}
