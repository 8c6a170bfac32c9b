package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.binary.TypedFiles;
import dev.tidemark.formats.records.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TypedFilesTest {
  @TempDir Path folder;

  private Optional<Format> formatOf(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("shop"), content);
    return TypedFiles.formatOf(file.toString(), Read.options("t", null, null).layout());
  }

  @Test
  void theFirstBytesShowTheFormat() throws IOException {
    assertThat(formatOf("PAR1....")).contains(Format.PARQUET);
    assertThat(formatOf("Obj\1....")).contains(Format.AVRO);
    assertThat(formatOf("SQLite format 3,t\n")).isEmpty();
  }

  @Test
  void aTypedFileWithoutBytesStopsTheRunUnlessItIsOnePieceOfMany() throws IOException {
    Path empty = Files.createFile(folder.resolve("a.parquet"));
    Files.writeString(folder.resolve("b.csv"), "t\n2024-01-31T10:00:00Z\n");

    assertThatThrownBy(() -> new Read(Read.options("t", null, null)).files(empty))
        .hasMessageContainingAll("a.parquet has 0 bytes", "its writer");
    Read pieces = new Read(Read.options("t", null, null)).files(folder);
    assertThat(pieces.rows).containsExactly("2024-01-31T10:00:00Z");
    assertThat(pieces.notices).singleElement().asString().contains("a.parquet has 0 bytes");
  }

  @Test
  void aSqliteDatabaseIsNotReadAsText() {
    assertThatThrownBy(() -> formatOf("SQLite format 3\0...."))
        .hasMessageContainingAll("shop is a SQLite database", "tidemark load");
  }
}
