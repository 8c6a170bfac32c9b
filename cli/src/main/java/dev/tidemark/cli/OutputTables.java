package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.bytes.Anchor;
import dev.tidemark.formats.output.Destination;
import dev.tidemark.formats.output.OutputFile;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.output.TableWriter;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Stored;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tables that a run writes, which are flushed, checkpointed and closed together. */
final class OutputTables implements AutoCloseable {
  private final Map<Path, OutputFile> files = new LinkedHashMap<>();
  private final Map<Path, Anchor> resumeAt = new HashMap<>();
  private final Deque<TableWriter> open = new ArrayDeque<>();
  private final Terminal terminal;
  private final boolean rawText;

  OutputTables(Collection<Path> paths, Terminal terminal, boolean rawText) {
    this.terminal = terminal;
    this.rawText = rawText;
    for (Path path : paths) {
      files.put(path, new OutputFile(path));
    }
  }

  /** What the bytes of that output depend on. */
  String describe(@Nullable Path file, @Nullable OutputFormat format) {
    if (file == null) {
      return "standard output";
    }
    OutputFormat chosen = Tables.formatOf(file, format, terminal);
    if (chosen == OutputFormat.TABLE) {
      throw new UsageException(
          "an aligned table depends on when it is flushed, so it cannot be resumed; with --checkpoint, write "
              + file
              + " as csv or jsonl");
    }
    return "a "
        + chosen.name().toLowerCase(Locale.ROOT)
        + " file"
        + (rawText ? " of raw text" : "");
  }

  /** Checks every file against a {@link #position}, and touches none until all have passed. */
  void resume(byte[] position) {
    Stored.fromBytes(
        position,
        in -> {
          for (Map.Entry<Path, OutputFile> file : files.entrySet()) {
            Anchor end = Anchor.read(in);
            file.getValue().check(end);
            resumeAt.put(file.getKey(), end);
          }
        });
  }

  /**
   * @param file null for standard output
   */
  Function<List<String>, TableWriter> at(@Nullable Path file, @Nullable OutputFormat format) {
    return columns -> {
      Anchor end = resumeAt.get(file);
      Destination destination =
          end == null
              ? Tables.destination(file, terminal)
              : requireNonNull(files.get(file)).resume(end);
      open.add(Tables.formatOf(file, format, terminal).newWriter(destination, columns, rawText));
      return open.getLast();
    };
  }

  void flush() {
    for (TableWriter table : open) {
      table.flush();
    }
  }

  byte[] position() {
    return Stored.toBytes(
        out -> {
          for (OutputFile file : files.values()) {
            file.end().save(out);
          }
        });
  }

  void sync() {
    files.values().forEach(OutputFile::sync);
  }

  /** Closes all of them, even if one fails. */
  @Override
  public void close() {
    if (!open.isEmpty()) {
      try (TableWriter last = open.removeLast()) {
        close();
      }
    }
  }
}
