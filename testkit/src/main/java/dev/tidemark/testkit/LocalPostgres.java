package dev.tidemark.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A PostgreSQL server of its own in a temporary folder. It binds to 127.0.0.1. */
public final class LocalPostgres implements AutoCloseable {
  /** The one role that needs a password, if it is created. All others are trusted. */
  public static final String GUARDED_ROLE = "guarded";

  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Path programs;
  private final Path folder = Files.createTempDirectory("tidemark-postgres");
  private final int port = FreePort.find();
  private final Thread onExit = new Thread(this::stop);
  private int databases;

  /** The folder with the server's programs: on the PATH, or where Debian puts them. */
  public static Optional<Path> programs() {
    Stream<Path> debian =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"));
    return Stream.concat(
            Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1))
                .map(Path::of),
            debian)
        .filter(each -> Files.isExecutable(each.resolve("initdb")))
        .findFirst();
  }

  /** Returns when the server is up. */
  public LocalPostgres(Path programs) throws IOException, InterruptedException {
    this.programs = programs;
    if (IS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync");
    Files.writeString(
        folder.resolve("data/pg_hba.conf"),
        "host all "
            + GUARDED_ROLE
            + " 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n");
    Runtime.getRuntime().addShutdownHook(onExit);
    run(
        "pg_ctl",
        "start",
        "-w",
        "-l",
        folder.resolve("log").toString(),
        "-o",
        "-p "
            + port
            + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c max_prepared_transactions=2");
  }

  /** The server refuses to run as root. */
  private void run(String program, String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(IS_ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
    command.addAll(
        List.of(programs.resolve(program).toString(), "-D", folder.resolve("data").toString()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(program + " failed:\n" + printed);
    }
  }

  /** Creates an empty database, and returns its URL for the superuser. */
  public String newDatabase() throws SQLException {
    String name = "db" + ++databases;
    try (Connection connection = DriverManager.getConnection(url("postgres"));
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    return url(name);
  }

  private String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
  }

  private void stop() {
    try {
      run("pg_ctl", "stop", "-m", "immediate");
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onExit);
    stop();
  }
}
