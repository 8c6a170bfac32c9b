package dev.tidemark.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * PgBouncer in front of a {@link LocalPostgres}, on 127.0.0.1. It pools by transaction, and takes a
 * database's idle sessions in turn, so a client's next transaction gets another one if there is
 * one.
 */
public final class LocalPgBouncer implements AutoCloseable {
  private final Path folder = ServerAccount.newFolder("tidemark-pgbouncer");
  private final int port = FreePort.find();
  private final int serverPort;
  private final Process process;

  /** Returns when it is up. */
  public LocalPgBouncer(File program, LocalPostgres server)
      throws IOException, InterruptedException {
    serverPort = server.port();
    Path users = Files.writeString(folder.resolve("users"), "\"postgres\" \"\"\n");
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            """
        [databases]
        * = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = trust
        auth_file = %s
        pool_mode = transaction
        server_round_robin = 1
        %s
        """
                .formatted(
                    serverPort,
                    port,
                    users,
                    ServerAccount.IS_NEEDED ? "user = " + ServerAccount.NAME : ""));
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(program.toString(), settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (!Files.readString(log).contains("process up")) {
      if (process.waitFor(10, TimeUnit.MILLISECONDS)) {
        throw new IOException("pgbouncer failed:\n" + Files.readString(log));
      }
    }
  }

  /** The URL that leads to the same database through the pooler. */
  public String inFrontOf(String url) {
    return url.replace(":" + serverPort + "/", ":" + port + "/");
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    ServerAccount.delete(folder);
  }
}
