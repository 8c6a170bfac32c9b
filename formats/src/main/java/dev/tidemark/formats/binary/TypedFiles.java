package dev.tidemark.formats.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Recognizes typed files, and opens them with the module that knows their format. */
public final class TypedFiles {
  private static final String SQLITE_MAGIC = "SQLite format 3\0";

  private TypedFiles() {}

  /**
   * The typed format that a file's first bytes show, or else the one that was asked for. Empty for
   * text, and for anything but a regular file.
   *
   * @throws UsageException if the bytes show a typed format and another was asked for, or a SQLite
   *     database
   */
  public static Optional<Format> formatOf(String path, LayoutOptions options) {
    if (path.equals("-") || path.contains("://") || !Files.isRegularFile(Path.of(path))) {
      return Optional.empty();
    }
    Format given = options.format();
    Format shown = shownBy(Path.of(path));
    if (shown == null) {
      return Optional.ofNullable(given == Format.PARQUET || given == Format.AVRO ? given : null);
    }
    if (options.records() != null) {
      throw new UsageException(
          "%s is %s, and %s is for JSON files; leave it out, or use UNNEST in SQL"
              .formatted(path, nounOf(shown), Setting.RECORDS));
    }
    if ((given != null && given != shown) || options.pattern() != null) {
      throw new UsageException(
          "%s is %s, %s"
              .formatted(
                  path,
                  nounOf(shown),
                  options.pattern() != null
                      ? "and " + Setting.PATTERN + " is for text; leave it out"
                      : "but another format was given; give the format "
                          + shown.name().toLowerCase(Locale.ROOT)));
    }
    return Optional.of(shown);
  }

  /**
   * What is wrong with a file that has no bytes, if its name or the options say that it is typed.
   * Unlike text, a typed file without rows still has its schema.
   */
  public static Optional<String> faultIfEmpty(Path file, LayoutOptions options) {
    for (Format format : List.of(Format.PARQUET, Format.AVRO)) {
      String extension = "." + format.name().toLowerCase(Locale.ROOT);
      boolean isMeant =
          options.format() == null
              ? file.toString().endsWith(extension)
              : options.format() == format;
      if (isMeant && Files.isRegularFile(file) && file.toFile().length() == 0) {
        return Optional.of(
            "%s has 0 bytes, although %s has a schema even without rows; its writer has failed or has not finished"
                .formatted(file, nounOf(format)));
      }
    }
    return Optional.empty();
  }

  /** As {@link #formatOf}, for a file that the user has named, and so expects to be whole. */
  public static Optional<Format> formatOfNamed(String path, LayoutOptions options) {
    Optional<String> fault = faultIfEmpty(Path.of(path), options);
    if (fault.isPresent()) {
      throw new TidemarkException(fault.get());
    }
    return formatOf(path, options);
  }

  private static @Nullable Format shownBy(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      String start = new String(in.readNBytes(SQLITE_MAGIC.length()), ISO_8859_1);
      if (start.equals(SQLITE_MAGIC)) {
        throw new UsageException(
            file
                + " is a SQLite database, and no stream of events; copy its table to files with tidemark load, or join a stream with it at jdbc:sqlite:"
                + file);
      }
      if (start.startsWith("PAR1")) {
        return Format.PARQUET;
      }
      return start.startsWith("Obj\1") ? Format.AVRO : null;
    } catch (IOException reportedWhenItIsOpened) {
      return null;
    }
  }

  /** Such as "a Parquet file". */
  public static String nounOf(Format format) {
    return format == Format.PARQUET ? "a Parquet file" : "an Avro file";
  }

  public static TypedFile open(Path file, Format format) throws IOException {
    for (TypedFileFormat candidate :
        ServiceLoader.load(TypedFileFormat.class, TypedFiles.class.getClassLoader())) {
      if (candidate.format() == format) {
        return candidate.open(file);
      }
    }
    throw new UsageException(
        "%s is %s, and no module reads those; add tidemark-%s to the class path"
            .formatted(file, nounOf(format), format == Format.PARQUET ? "parquet" : "schemas"));
  }

  public static TidemarkException unreadable(Path file, IOException cause) {
    return new TidemarkException("cannot read " + file + ": " + Texts.messageOf(cause), cause);
  }
}
