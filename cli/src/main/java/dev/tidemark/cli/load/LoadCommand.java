package dev.tidemark.cli.load;

import dev.tidemark.cli.help.CommonOptions;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.jdbc.internal.LoadSpec;
import dev.tidemark.jdbc.internal.LoadTarget;
import dev.tidemark.jdbc.internal.Loader;
import dev.tidemark.jdbc.internal.sql.Database;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tidemark load}. */
@Command(
    name = "load",
    header = "Copy tables' new and changed rows, from a high-water mark that never skips one.",
    customSynopsis = {
      "tidemark load --from URL --to TARGET --table TABLE --cursor COLUMN [...]",
      "tidemark load (marks | history | rewind | verify) [...]"
    },
    description =
        "Passwords come from TIDEMARK_FROM_PASSWORD and TIDEMARK_TO_PASSWORD, or PGPASSWORD and MYSQL_PWD.",
    footer = {
      "  tidemark load --from 'jdbc:postgresql://localhost/shop?user=reader' --to jdbc:sqlite:copy.db \\",
      "    --table orders,customers --cursor updated_at"
    })
@CommonOptions({"--from", "--to", "--table", "--cursor", "--id", "--overlap", "--deletes"})
public final class LoadCommand implements Callable<Integer> {
  @Mixin(name = "Source")
  LoadOptions load = new LoadOptions();

  @Mixin(name = "Target")
  LoadTargetOptions target = new LoadTargetOptions();

  @Mixin(name = "Files")
  LoadFiles files = new LoadFiles();

  private final Terminal terminal;

  private LoadCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  public static CommandLine withSubcommands(Terminal terminal) {
    return new CommandLine(new LoadCommand(terminal))
        .addSubcommand(new MarkCommands.Marks(terminal))
        .addSubcommand(new MarkCommands.History(terminal))
        .addSubcommand(new MarkCommands.Rewind(terminal))
        .addSubcommand(new VerifyCommand(terminal));
  }

  @Override
  public Integer call() {
    Loader.Loaded nothing = new Loader.Loaded("", 0, 0, 0, 0, List.of(), null, null, List.of());
    Map<String, @Nullable Object> totals = fields(nothing);
    totals.remove("added_columns");
    return new EachTable(terminal, target, totals).run(load.specs(), this::loadTable);
  }

  private EachTable.Outcome loadTable(LoadSpec spec, String prefix) {
    Loader.Loaded loaded;
    try (Database source = load.source().open(false);
        LoadTarget to = target.open(true, source.address(), files)) {
      loaded = Loader.run(spec, source, to, message -> terminal.warning(prefix + message));
    }
    lines(loaded).forEach(line -> terminal.say(prefix + line));
    return new EachTable.Outcome(ExitStatus.DONE, fields(loaded));
  }

  private List<String> lines(Loader.Loaded loaded) {
    List<String> lines = new ArrayList<>();
    loaded
        .addedColumns()
        .forEach(name -> lines.add("Took over the new column " + Texts.quote(name) + "."));
    if (loaded.deleted() > 0) {
      lines.add("Deleted " + Texts.count(loaded.deleted(), "row") + ".");
    }
    lines.add(
        "Read %s: %s new or changed, %s unchanged."
            .formatted(
                Texts.count(loaded.read(), "row"),
                Texts.number(loaded.written()),
                Texts.number(loaded.read() - loaded.written())));
    if (loaded.nulls() > 0) {
      lines.add(
          Texts.count(loaded.nulls(), "row")
              + " had a null cursor; every run reads such rows again.");
    }
    lines.add(
        loaded.mark() == null
            ? "There is no mark yet."
            : "The mark "
                + (loaded.mark().equals(loaded.markBefore()) ? "stays at " : "is now ")
                + loaded.mark()
                + ".");
    return lines;
  }

  private static Map<String, @Nullable Object> fields(Loader.Loaded loaded) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("read", loaded.read());
    fields.put("written", loaded.written());
    fields.put("deleted", loaded.deleted());
    fields.put("null_cursors", loaded.nulls());
    fields.put("mark", loaded.mark());
    fields.put("previous_mark", loaded.markBefore());
    fields.put("added_columns", loaded.addedColumns());
    fields.put("caveats", LoadTargetOptions.summaryOf(loaded.caveats()));
    return fields;
  }
}
