package dev.tidemark.job.internal.connect;

import dev.tidemark.job.internal.setting.Setting;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table in a database, as the user gave it. It travels as the option {@link Setting#TABLE}, so
 * that the {@link #address} which messages and reports show holds no password.
 *
 * @param name empty until the user has named the table
 * @param retryFor how long a database that has gone away is tried again
 * @param refreshEvery on live input, the pause between two readings
 */
public record DatabaseTable(
    String url,
    @Nullable String user,
    @Nullable String password,
    String name,
    Duration retryFor,
    Duration refreshEvery)
    implements Serializable {
  /** The default of Flink's {@code connection.max-retry-timeout}. */
  public static final Duration USUAL_RETRY = Duration.ofSeconds(60);

  public static final Duration USUAL_REFRESH = Duration.ofSeconds(10);

  private static final Pattern SQLITE_FILE = Pattern.compile("jdbc:sqlite:(?!file:|:)([^?]+)(.*)");

  public DatabaseTable(String url, String name, Duration refreshEvery) {
    this(url, null, null, name, USUAL_RETRY, refreshEvery);
  }

  /** The same URL, with the path of a SQLite file resolved by that function. */
  public static String resolve(String url, UnaryOperator<String> paths) {
    Matcher file = SQLITE_FILE.matcher(url);
    return file.matches() ? "jdbc:sqlite:" + paths.apply(file.group(1)) + file.group(2) : url;
  }

  /** The URL without its parameters and any login. */
  public static String shown(String url) {
    return url.replaceFirst("(?s)(?<=//)[^/=]*:[^=]*@", "")
        .replaceFirst("(?is)([?;&]|password).*", "");
  }

  /** The URL with all that is needed to connect, apart from passwords. */
  public static String withoutPassword(String url) {
    return url.replaceFirst("(?s)(?<=//)([^/=:]*):[^=]*@", "$1@")
        .replaceAll("(?i)(?<=[?&;])[\\w.]*(password|pwd|secret|token)[\\w.]*=[^&]*&?", "")
        .replaceFirst("[?&;]$", "");
  }

  /** Empty for a server. */
  public Optional<Path> file() {
    Matcher file = SQLITE_FILE.matcher(url);
    return file.matches() ? Optional.of(Path.of(file.group(1))) : Optional.empty();
  }

  public String address() {
    return shown(url) + (name.isEmpty() ? "" : " (table " + name + ")");
  }

  public Options asOptions() {
    return Options.NONE.with(Setting.TABLE, this);
  }

  @Override
  public String toString() {
    return address();
  }
}
