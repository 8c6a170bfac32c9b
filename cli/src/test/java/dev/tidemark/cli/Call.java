package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One call of the command, in this JVM. */
record Call(int status, String out, String err) {
  /** The arguments are split at spaces, and {@code ~/} stands for the folder. */
  static Call of(Path folder, String stdin, String arguments) {
    return of(
        stdin,
        Stream.of(arguments.split(" ", -1)).map(arg -> arg.replace("~/", folder + "/")).toList());
  }

  static Call of(String stdin, List<String> arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(new ByteArrayInputStream(stdin.getBytes(UTF_8)), out, err, false, false);
    int status = Main.execute(terminal, new StopSignal(), arguments.toArray(String[]::new));
    return new Call(status, out.toString(UTF_8).replace("1970-01-01T", ""), err.toString(UTF_8));
  }

  static JsonNode json(Path file) {
    return new JsonMapper().readTree(file);
  }
}
