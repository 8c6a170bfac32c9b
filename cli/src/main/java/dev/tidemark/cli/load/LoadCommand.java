package dev.tidemark.cli.load;

import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.jdbc.internal.LoadSpec;
import dev.tidemark.jdbc.internal.LoadTarget;
import dev.tidemark.jdbc.internal.Loader;
import dev.tidemark.jdbc.internal.sql.Database;
import dev.tidemark.job.internal.Texts;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tidemark load}. */
@Command(
    name = "load",
    header = "Copy a table's new and changed rows, from a high-water mark that never skips one.",
    customSynopsis = {
      "tidemark load --from URL --to TARGET --table TABLE --cursor COLUMN --id COLUMN [...]",
      "       tidemark load (marks | history | rewind | verify) [...]"
    },
    description =
        "Passwords come from TIDEMARK_FROM_PASSWORD and TIDEMARK_TO_PASSWORD, or PGPASSWORD.",
    footerHeading = "%nExample:%n",
    footer = {
      "  tidemark load --from 'jdbc:postgresql://localhost/shop?user=reader' --to jdbc:sqlite:copy.db \\",
      "    --table orders --cursor updated_at --id id"
    })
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
    LoadSpec spec = load.spec();
    Loader.Loaded loaded;
    try (Database source = load.source().open(false);
        LoadTarget to = target.open(true, source.address(), files)) {
      loaded = Loader.run(spec, source, to, terminal::warning);
    }
    terminal.say(
        "Read "
            + Texts.count(loaded.read(), "row")
            + ": "
            + Texts.number(loaded.written())
            + " new or changed, "
            + Texts.number(loaded.read() - loaded.written())
            + " unchanged.");
    if (loaded.nulls() > 0) {
      terminal.say(
          Texts.count(loaded.nulls(), "row")
              + " had a null cursor; every run reads such rows again.");
    }
    terminal.say(
        loaded.mark() == null
            ? "There is no mark yet."
            : "The mark "
                + (loaded.mark().equals(loaded.markBefore()) ? "stays at " : "is now ")
                + loaded.mark()
                + ".");
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("read", loaded.read());
    fields.put("written", loaded.written());
    fields.put("null_cursors", loaded.nulls());
    fields.put("mark", loaded.mark());
    fields.put("previous_mark", loaded.markBefore());
    fields.put("caveats", LoadTargetOptions.summaryOf(loaded.caveats()));
    target.summarize(fields);
    return ExitStatus.DONE;
  }
}
