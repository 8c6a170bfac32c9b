package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading on from the position after any row gives exactly the rows that followed it. */
@Timeout(120)
class ResumeTest {
  private static final ReadOptions OPTIONS =
      new ReadOptions(
          new Columns("time", null, null, null, List.of("k"), List.of("v")),
          LayoutOptions.DETECT,
          null,
          null,
          ZoneId.of("Europe/Paris"),
          null,
          null);

  @TempDir Path folder;

  /** One pass over some files, with the position after each row. */
  private static final class Pass implements AutoCloseable {
    final List<String> rows = new ArrayList<>();
    final List<byte[]> positions = new ArrayList<>();
    private final InputFiles input;

    Pass(boolean follow, byte[] from, Path... files) {
      List<String> paths = Stream.of(files).map(Path::toString).toList();
      InputStream none = InputStream.nullInputStream();
      input =
          follow
              ? InputFiles.follow(
                  paths,
                  none,
                  OPTIONS,
                  new PartitionTable(),
                  Notices.NONE,
                  FollowOptions.until(() -> false))
              : InputFiles.replay(paths, none, OPTIONS, new PartitionTable(), Notices.NONE);
      input.keepBookmarks();
      if (from != null) {
        input.resume(from);
      }
    }

    Pass upTo(int count) {
      for (boolean more = true; more && rows.size() < count; ) {
        EventBatch batch = new EventBatch(input.schema());
        more = input.read(batch);
        for (int row = 0; row < batch.size(); row++) {

          rows.add(
              batch.kind(row)
                  + " "
                  + batch.partition(row)
                  + " "
                  + batch.records().place(row).replaceAll(".*/", "")
                  + " "
                  + (batch.isEvent(row)
                      ? batch.time(row)
                          + " "
                          + batch.decimals(1).get(row)
                          + " "
                          + batch.texts(0).get(row)
                      : batch.records().record(row)));
          positions.add(batch.bookmark().after(row + 1));
        }
      }
      return this;
    }

    @Override
    public void close() {
      input.close();
    }
  }

  private static Pass replay(byte[] from, Path... files) {
    try (Pass pass = new Pass(false, from, files)) {
      return pass.upTo(Integer.MAX_VALUE);
    }
  }

  private static void assertResumes(int step, Path... files) {
    Pass whole = replay(null, files);
    assertThat(whole.rows).hasSizeGreaterThan(2);
    for (int row = 0; row < whole.rows.size(); row += step) {
      Pass rest = replay(whole.positions.get(row), files);
      assertThat(rest.rows)
          .as("after row %d", row)
          .isEqualTo(whole.rows.subList(row + 1, whole.rows.size()));
      if (!rest.rows.isEmpty()) {
        assertThat(replay(rest.positions.get(0), files).rows)
            .isEqualTo(rest.rows.subList(1, rest.rows.size()));
      }
    }
  }

  private static String table(int rows, int stride) {
    return "time,k,v\n"
        + IntStream.range(0, rows)
            .mapToObj(i -> (1_700_000_000 + i * stride) + ",é" + i + ",1.5\n")
            .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFtime,k,v\r\n1700000000,\"a\r\nb\",1\r\n\r\nbad,c,2\r\n# note\r\n1700000002,d,3",
        "time,k,v\n1700000000,a,1\nv,k,time\n2,b,1700000001\n3,c,1700000002\n",
        "time;k;v\n2023-10-29 02:10;a;1\n2023-10-29 02:50;b;2,5\n2023-10-29 02:05;c;1.000\n2023-10-29 02:30;d;4\n",
        "[{\"time\":1700000000,\"k\":\"a\",\"v\":1},\n {\"time\":1700000001,\"k\":\"b\",\"v\":2},{\"time\":1700000002,\"k\":\"c\",\"v\":3}]"
      })
  void inEveryLayoutAndAcrossBatches(String text) throws IOException {
    assertResumes(1, Files.writeString(folder.resolve("short"), text));
    // So much space between the rows that each is in a batch of its own.
    assertResumes(
        1,
        Files.writeString(
            folder.resolve("long"),
            text.replaceFirst("(?s)(.*)\n(.{3})", "$1" + "\n".repeat(140_000) + "$2")));
  }

  @Test
  void inPackedAndTranscodedFiles() throws IOException {
    Path packed = folder.resolve("packed");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write(table(9000, 1).getBytes(UTF_8));
    }
    assertResumes(1365, packed);
    assertResumes(
        1365,
        Files.write(folder.resolve("wide"), table(9000, 1).getBytes(Charset.forName("UTF-16"))));
  }

  @Test
  void inSeveralFilesThatEndAtDifferentTimes() throws IOException {
    Path a = Files.writeString(folder.resolve("a"), table(4, 1) + "bad,x,1\n");
    Path b = Files.writeString(folder.resolve("b"), table(0, 1));
    assertResumes(1, a, b, Files.writeString(folder.resolve("c"), table(5, 2)));
    assertResumes(
        2731,
        a,
        Files.writeString(folder.resolve("d"), table(9000, 2)),
        Files.writeString(folder.resolve("e"), table(7000, 3)));
  }

  @Test
  void aChangedFileIsRefusedButACopyIsNot() throws IOException {
    String text = table(9000, 1);
    Path file = Files.writeString(folder.resolve("in"), text);
    byte[] position = replay(replay(null, file).positions.get(10), file).positions.get(5000);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(replay(position, file).rows).hasSize(9000 - 5012);

    for (String changed :
        List.of(
            text.replace("é3,", "é4,"),
            text.replace("é5005,", "é5006,"),
            text + "1700009000,z,1\n",
            table(10, 1))) {
      Files.writeString(file, changed);
      assertThatThrownBy(() -> replay(position, file))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("has changed since the checkpoint");
    }
  }

  @Test
  void aFollowedFileIsFoundAgainFromItsVeryStart() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), "time,k,v\n");
    Path other = Files.writeString(folder.resolve("other"), "time,k,v\n");
    byte[] start;
    try (Pass first = new Pass(true, null, log, other)) {
      start = first.input.startPosition();
    }
    Files.writeString(
        Files.move(log, folder.resolve("log.1")), "1700000000,a,1\n", StandardOpenOption.APPEND);
    Files.writeString(log, "time,k,v\n1700000001,b,2\n");
    try (Pass second = new Pass(true, start, log, other)) {
      assertThat(second.upTo(2).rows)
          .map(row -> row.substring(row.length() - 3))
          .containsExactly("1 a", "2 b");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void aFollowedFileIsFoundAgainAfterGrowthAndRotation(String mark) throws IOException {
    Path log =
        Files.writeString(folder.resolve("log"), mark + "time,k,v\n1700000000,a,1\n1700000001,b");
    byte[] position;
    try (Pass first = new Pass(true, null, log)) {
      position = first.upTo(1).positions.get(0);
    }
    Files.writeString(log, ",2\n1700000002,c,3\n", StandardOpenOption.APPEND);
    Files.move(log, folder.resolve("log.1"));
    Files.writeString(log, mark + "k,time,v\nd,1700000003,4\n");
    try (Pass second = new Pass(true, position, log)) {
      assertThat(second.upTo(3).rows)
          .map(row -> row.substring(row.length() - 3))
          .containsExactly("2 b", "3 c", "4 d");
      Files.writeString(log, "e,1700000004,5\n", StandardOpenOption.APPEND);
      position = second.upTo(4).positions.get(3);
    }
    Files.delete(folder.resolve("log.1"));
    Files.writeString(log, "f,1700000005,6\n", StandardOpenOption.APPEND);
    try (Pass third = new Pass(true, position, log)) {
      assertThat(third.upTo(1).rows).singleElement().asString().endsWith("6 f");
    }
  }
}
