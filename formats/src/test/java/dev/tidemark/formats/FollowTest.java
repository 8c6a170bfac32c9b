package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class FollowTest {
  private static final ReadOptions OPTIONS = Read.options("time", "k", null);

  private final AtomicBoolean stop = new AtomicBoolean();
  private final Read read = new Read(OPTIONS);

  @TempDir Path folder;

  private InputFiles follow(Path file) {
    return InputFiles.follow(
        List.of(file.toString()),
        InputStream.nullInputStream(),
        OPTIONS,
        read.partitions,
        read,
        FollowOptions.until(stop::get));
  }

  private void awaitKeys(InputFiles input, String... keys) {
    while (read.rows.size() < keys.length) {
      assertThat(read.readOnce(input)).isTrue();
    }
    assertThat(read.rows).map(row -> row.substring(row.indexOf('|') + 1)).containsExactly(keys);
  }

  private static void append(Path file, String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.APPEND);
  }

  @Test
  void waitsForTheHeaderAndForWholeLines() throws IOException {
    Path log = Files.createFile(folder.resolve("log"));
    try (InputFiles input = follow(log)) {
      for (String piece : List.of("Title\n", "ti", "me,k\n", "17000", "00000,a\n1700000001,b")) {
        assertThat(read.readOnce(input)).isTrue();
        append(log, piece);
      }
      awaitKeys(input, "a");
      append(log, "c\n1700000002,unfinished");
      awaitKeys(input, "a", "bc");

      stop.set(true);

      assertThat(read.readOnce(input)).isFalse();
      assertThat(read.rows.get(2)).contains("malformed", "line 5", "stopped before");
      assertThat(read.records.get(2)).isEqualTo("1700000002,unfinished");
    }
  }

  @Test
  void noticesAFileThatWasEmptiedAndHasGrownPastItsOldLength() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), "time,k\n1700000000,a\n");
    try (InputFiles input = follow(log)) {
      awaitKeys(input, "a");

      Files.writeString(log, "1700000001,b\n1700000002,c\n");

      awaitKeys(input, "a", "b", "c");
    }
  }

  @Test
  void aPipeEndsWhenItsWriterCloses() {
    InputStream pipe = new ByteArrayInputStream("time,k\n1700000000,a".getBytes(UTF_8));
    try (InputFiles input =
        InputFiles.follow(
            List.of("-"), pipe, OPTIONS, read.partitions, read, FollowOptions.until(stop::get))) {
      boolean more = true;
      while (more) {
        more = read.readOnce(input);
      }
    }
    assertThat(read.rows).containsExactly("2023-11-14T22:13:20Z|a");
  }
}
