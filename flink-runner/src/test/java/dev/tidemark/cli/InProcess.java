package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;

/** A command that has run in the test's own JVM, which spares it the start of Flink's classes. */
public record InProcess(int status, String err) {
  public static InProcess run(String... arguments) {
    return run(new StopSignal(), arguments);
  }

  /** Fails, with the command's messages, unless it ends well. */
  public static void succeed(String... arguments) {
    InProcess run = run(arguments);
    assertThat(run.status()).as(run.err()).isZero();
  }

  public static InProcess run(StopSignal stop, String... arguments) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, false, false);
    return new InProcess(Main.execute(terminal, stop, arguments), err.toString(UTF_8));
  }
}
