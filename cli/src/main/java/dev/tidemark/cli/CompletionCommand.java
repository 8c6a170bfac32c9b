package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code tidemark completion}. */
@Command(
    name = "completion",
    header = "Print a completion script for Bash and Zsh.",
    footer = "  source <(tidemark completion)")
final class CompletionCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  private final Terminal terminal;

  CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    terminal.print(
        AutoComplete.bash("tidemark", requireNonNull(spec).root().commandLine()).lines().toList());
    return ExitStatus.DONE;
  }
}
