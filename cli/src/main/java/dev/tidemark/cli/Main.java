package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.advice.AuditCommand;
import dev.tidemark.cli.advice.TuneCommand;
import dev.tidemark.cli.help.HelpPage;
import dev.tidemark.cli.load.LoadCommand;
import dev.tidemark.cli.options.Converters;
import dev.tidemark.cli.run.RunCommand;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.cli.topics.OffsetsCommand;
import dev.tidemark.cli.topics.WatchCommand;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.ShowsSourceLine;
import dev.tidemark.job.internal.Texts;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. It turns every failure into one message and an exit status. */
@Command(
    name = "tidemark",
    header = "Event-time watermarks and windows that account for every event.",
    description = {
      "'tidemark COMMAND --help' gives a command's examples and common options.",
      "The exit status is 0 when done, 1 if the data or a service failed, and 2 if the call must change."
    },
    footer = {
      "  tidemark tune examples/flights-week.csv --time scheduled --window tumbling:1h",
      "  tidemark run examples/flights-week.csv --time scheduled --window tumbling:1h --budget 1%%"
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show a command's examples and common options.")
  boolean help;

  @Option(
      names = "--help-all",
      help = true,
      scope = ScopeType.INHERIT,
      description = "Show all of a command's options.")
  boolean helpAll;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show the version.")
  boolean version;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show the stack trace of a failure.")
  boolean verbose;

  private final Terminal terminal;

  private Main(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    // Picocli would load these types just to offer them, and Converters has those that are used.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    // A Flink cluster in this process closes its class loader as it stops. This hook of its actors
    // could run just then, and print a stack trace after a job that went well.
    System.setProperty("pekko.coordinated-shutdown.run-by-jvm-shutdown-hook", "off");
    System.exit(execute(Terminal.system(), new StopSignal(), args));
  }

  /** Runs a command inside another program, such as Flink's client, and returns its exit status. */
  public static int execute(String... args) {
    StopSignal deaf = new StopSignal();
    // Signals are the other program's business, so to them this command has already ended.
    deaf.onExit(ExitStatus.DONE);
    return execute(Terminal.system(), deaf, args);
  }

  /** Runs a command, and then tells the signal that nothing is left to hold the JVM for. */
  static int execute(Terminal terminal, StopSignal stop, String... args) {
    int status = ExitStatus.FAILED;
    try {
      status = parseAndRun(terminal, stop, args);
      return status;
    } finally {
      stop.onExit(status);
    }
  }

  private static int parseAndRun(Terminal terminal, StopSignal stop, String[] args) {
    Main main = new Main(terminal);
    CommandLine commands = new CommandLine(main);
    addCommands(commands, args, terminal, stop);
    Converters.registerAll(commands);
    commands
        .setExpandAtFiles(false)
        .setExecutionStrategy(main::answerOrRun)
        .setParameterExceptionHandler((wrong, given) -> main.explain(wrong))
        .setExecutionExceptionHandler((failure, command, parsed) -> main.explain(failure));
    if (args.length == 0) {
      HelpPage.brief(commands.getCommandSpec()).forEach(terminal::say);
      return ExitStatus.WRONG_CALL;
    }
    try {
      return commands.execute(args);
    } catch (OutOfMemoryError e) {
      return main.explain(
          new TidemarkException(
              "the job passes the limit of the Java heap, "
                  + (Runtime.getRuntime().maxMemory() >> 20)
                  + " MiB; close windows sooner with a shorter delay, lateness or window, or give"
                  + " Java a larger heap (-Xmx)",
              e));
    }
  }

  private int answerOrRun(ParseResult parsed) {
    if (!help && !helpAll && !version) {
      return new RunLast().execute(parsed);
    }
    List<CommandLine> named = parsed.asCommandLineList();
    CommandSpec command = named.get(named.size() - 1).getCommandSpec();
    try {
      terminal.print(
          helpAll ? HelpPage.full(command) : help ? HelpPage.brief(command) : List.of(version()));
    } catch (TidemarkException e) {
      return explain(e);
    }
    return ExitStatus.DONE;
  }

  private static String version() {
    String version = Main.class.getPackage().getImplementationVersion();
    return "tidemark " + Objects.requireNonNullElse(version, "(not packaged)");
  }

  /** Picocli takes a while to reflect on a command, so a call that names one gets only that one. */
  private static void addCommands(
      CommandLine commands, String[] args, Terminal terminal, StopSignal stop) {
    Map<String, Supplier<Object>> all = new LinkedHashMap<>();
    all.put("run", () -> new RunCommand(terminal, stop));
    all.put("tune", () -> new TuneCommand(terminal));
    all.put("audit", () -> new AuditCommand(terminal));
    all.put("watch", () -> new WatchCommand(terminal, stop));
    all.put("load", () -> LoadCommand.withSubcommands(terminal));
    all.put("offsets", () -> new OffsetsCommand(terminal));
    all.put("completion", () -> new CompletionCommand(terminal));
    if (args.length > 0 && all.containsKey(args[0]) && !args[0].equals("completion")) {
      all.keySet().retainAll(Set.of(args[0]));
    }
    all.values().forEach(command -> commands.addSubcommand(command.get()));
  }

  private int explain(ParameterException wrong) {
    // A misplaced argument is quoted, and may be a URL with a password.
    terminal.error(
        String.valueOf(wrong.getMessage())
            .replaceFirst("^Error: ", "")
            .replaceAll("(?i)(password=|://[^/:@\\s]*:(?=[^/\\s]*@))[^&@\\s]*", "$1[hidden]"));
    if (wrong instanceof UnmatchedArgumentException unknown
        && !unknown.getSuggestions().isEmpty()) {
      terminal.say("Did you mean " + String.join(" or ", unknown.getSuggestions()) + "?");
    }
    terminal.say("See '" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitStatus.WRONG_CALL;
  }

  private int explain(Exception failure) {
    if (terminal.stdoutHasLostReader()) {
      // A reader such as head has all that it wants. The status says that the command was cut
      // short.
      return ExitStatus.FAILED;
    }
    String message =
        failure instanceof TidemarkException
            ? Texts.messageOf(failure)
            : "a fault in Tidemark itself: "
                + failure
                + "; please report it, with what --verbose shows";
    List<String> lines =
        failure.getCause() instanceof ShowsSourceLine ? message.lines().toList() : List.of(message);
    terminal.error(lines.get(0));
    lines.subList(1, lines.size()).forEach(terminal::say);
    if (verbose) {
      failure.printStackTrace(new PrintWriter(terminal.stderr(), true, UTF_8));
    }
    return failure instanceof UsageException ? ExitStatus.WRONG_CALL : ExitStatus.FAILED;
  }
}
