package dev.tidemark.cli.load;

import static java.util.Objects.requireNonNull;

import dev.tidemark.jdbc.internal.LoadSpec;
import dev.tidemark.jdbc.internal.sql.Address;
import dev.tidemark.job.UsageException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which table is loaded from where. */
final class LoadOptions {
  @Option(
      names = "--from",
      paramLabel = "URL",
      description = "jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/NAME?user=USER.")
  @Nullable String from;

  @Option(names = "--table", paramLabel = "TABLE", description = "The source's table or view.")
  @Nullable String table;

  @Option(
      names = "--cursor",
      paramLabel = "COLUMN",
      description = "A timestamp or a number that rises whenever a row is written.")
  @Nullable String cursor;

  @Option(
      names = "--id",
      paramLabel = "COLUMN",
      split = ",",
      description = "What tells the rows apart.")
  List<String> id = new ArrayList<>();

  @Option(
      names = "--into",
      paramLabel = "TABLE",
      description = "The target's table; by default as --table.")
  @Nullable String into;

  @Option(
      names = "--overlap",
      paramLabel = "MARGIN",
      description =
          "Read again this far below the mark: like 10m, or a number for a numeric cursor.")
  @Nullable String overlap;

  @Option(
      names = "--page-size",
      paramLabel = "ROWS",
      description = "How many rows commit together; 20,000 by default.")
  int pageRows = LoadSpec.USUAL_PAGE_ROWS;

  LoadSpec spec() {
    if (from == null || table == null || cursor == null || id.isEmpty()) {
      throw new UsageException(
          "a load needs --from, --to, --table, --cursor and --id; give "
              + (from == null
                  ? "--from"
                  : table == null ? "--table" : cursor == null ? "--cursor" : "--id"));
    }
    if (pageRows < 1) {
      throw new UsageException("--page-size is at least 1");
    }
    return new LoadSpec(table, cursor, id, into, overlap, pageRows);
  }

  Address source() {
    return LoadTargetOptions.address(requireNonNull(from), "TIDEMARK_FROM_PASSWORD");
  }
}
