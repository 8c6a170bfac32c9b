package dev.tidemark.jdbc.internal.sql;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a database is, and how to log in. Nothing that it prints holds a password. */
public final class Address {
  private static final String SQLITE = "jdbc:sqlite:";
  private static final String POSTGRES = "jdbc:postgresql:";
  private static final int BUSY_MILLIS = 30_000;

  /** SQLite's flags for opening a file to read and write, without creating it. */
  private static final String EXISTING_FILE = "2";

  private final String url;
  private final @Nullable String password;

  /** Takes a JDBC URL, or the path of a SQLite file. */
  public Address(String given, @Nullable String password) {
    url = isUrl(given) ? given : SQLITE + given;
    this.password = password;
    if (!url.startsWith(SQLITE) && !url.matches("(?s)" + POSTGRES + "[^@?]*(\\?.*)?")) {
      throw new UsageException(
          "a database is jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/NAME?user=USER; give its password in the environment");
    }
  }

  private static boolean isUrl(String given) {
    return given.startsWith("jdbc:") || given.contains("://") || given.contains("password=");
  }

  /** Whether a target is a database, and not a folder. */
  public static boolean isDatabase(String given) {
    return isUrl(given)
        || given.matches("(?is).*\\.(db|sqlite3?)")
        || Files.isRegularFile(Path.of(given));
  }

  /** Connects. A SQLite file that is missing is created only if {@code creates} says so. */
  public Database open(boolean creates) {
    Properties settings = new Properties();
    boolean isSqlite = url.startsWith(SQLITE);
    if (isSqlite) {
      settings.putAll(Map.of("busy_timeout", "" + BUSY_MILLIS, "jdbc.get_generated_keys", "false"));
      if (!creates) {
        settings.put("open_mode", EXISTING_FILE);
      }
    } else {
      settings.putAll(
          Map.of(
              "ApplicationName",
              "tidemark",
              "binaryTransfer",
              "false",
              "tcpKeepAlive",
              "true",
              "loginTimeout",
              "20",
              "logServerErrorDetail",
              "false"));
      // A named statement stays in its session, which a pooler hands to other clients.
      settings.put("prepareThreshold", "0");
      if (password != null) {
        settings.put("password", password);
      }
    }
    try {
      Connection connection = DriverManager.getConnection(url, settings);
      connection.setAutoCommit(false);
      return isSqlite ? new Sqlite(connection, this) : new Postgres(connection, this);
    } catch (SQLException e) {
      throw new TidemarkException(
          "cannot open "
              + this
              + " ("
              + withoutSecrets(e)
              + "); "
              + (isSqlite
                  ? "check the path"
                  : "check the address, the user, and the password in TIDEMARK_FROM_PASSWORD or TIDEMARK_TO_PASSWORD"));
    }
  }

  /** Runs statements, and turns their failure into an error that says where it was. */
  public <T> T attempt(String action, Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      if (e instanceof SQLTransactionRollbackException) {
        throw new TidemarkException(String.valueOf(e.getMessage()));
      }
      throw new TidemarkException(
          "cannot "
              + action
              + " "
              + this
              + " ("
              + withoutSecrets(e)
              + "); the mark has passed no row that was not loaded; "
              + remedy(e));
    }
  }

  private static String remedy(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), "");
    String message = String.valueOf(failure.getMessage());
    if (state.startsWith("08") || state.startsWith("57P")) {
      return "the connection was lost, so run again when the server is back";
    }
    if (state.equals("42501")) {
      return "grant the role that right, and run again";
    }
    if (state.startsWith("22")) {
      return "change the value or the column's type, and run again";
    }
    if (state.equals("23505") || message.contains("SQLITE_CONSTRAINT_UNIQUE")) {
      return "rows come in another order than they were written, so drop the target's unique keys other than the id";
    }
    return message.contains("SQLITE_BUSY")
        ? "another program holds the file, so run again when it is done"
        : "mend that, and run again";
  }

  /** Statements. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  /** The exception itself is never passed on, as a driver may quote the URL in it. */
  private String withoutSecrets(SQLException failure) {
    String message =
        String.valueOf(failure.getMessage())
            .replace(url, toString())
            .replaceAll("\\s*\\n\\s*", " ");
    Matcher inUrl = Pattern.compile("(?i)password=([^&]+)").matcher(url);
    while (inUrl.find()) {
      message = message.replace(inUrl.group(1), "[hidden]");
    }
    return password == null || password.isEmpty() ? message : message.replace(password, "[hidden]");
  }

  /** The same for two spellings of one SQLite file. */
  public String identity() {
    return url.startsWith(SQLITE)
        ? Path.of(toString().replaceFirst("^" + SQLITE + "(file:)?", ""))
            .toAbsolutePath()
            .normalize()
            .toString()
        : toString();
  }

  @Override
  public String toString() {
    return url.replaceFirst("(?is)([?;&]|password).*", "");
  }
}
