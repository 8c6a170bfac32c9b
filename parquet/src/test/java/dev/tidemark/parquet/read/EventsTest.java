package dev.tidemark.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.Columns;
import dev.tidemark.formats.InputFiles;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Type;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a job sees a Parquet file: its times, its paths, what is set aside, and checkpoints. */
class EventsTest {
  private static final List<String> NONE = List.of();
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @TempDir Path folder;

  private static ReadOptions inBerlin(ReadOptions options) {
    return new ReadOptions(options.columns(), options.layout(), null, null, BERLIN, null, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          TIMESTAMPTZ '2024-01-31 10:00:00.1239+00' | 2024-01-31T10:00:00.123Z
          TIMESTAMP '2024-01-31 10:00:00'           | 2024-01-31T09:00:00Z
          TIMESTAMP_NS '1969-12-31 23:59:59.9999999'| 1969-12-31T22:59:59.999Z
          DATE '2024-07-01'                         | 2024-06-30T22:00:00Z
          1706695200                                | 2024-01-31T10:00:00Z
          1706695200123456                          | 2024-01-31T10:00:00.123Z
          1706695200.5::DOUBLE                      | 2024-01-31T10:00:00.500Z
          20240131                                  | 2024-01-30T23:00:00Z
          '31/01/2024 10:00'                        | 2024-01-31T09:00:00Z
          '2024-01-31T10:00:00Z'::BLOB              | 2024-01-31T10:00:00Z
          """)
  void timesNeedNoFormat(String value, String time) throws Exception {
    Path file = TestFiles.parquet(folder, "SELECT " + value + " AS t");

    assertThat(TestFiles.read(file, inBerlin(TestFiles.untyped("t", NONE, NONE))))
        .containsExactly(time);
  }

  @Test
  void aMalformedRowHasItsPlaceAndARecord() throws Exception {
    Path file =
        TestFiles.parquet(
            folder,
            """
            FROM (VALUES (epoch_ms(0), {city: 'Lyon'}, 0.1::DOUBLE), (NULL, {city: 'a"b'}, 2), (epoch_ms(1), NULL, 'nan'),
              ('infinity', NULL, NULL)) v(t, shop, n)""");

    List<String> rows =
        TestFiles.read(file, TestFiles.untyped("t", List.of("shop.city"), List.of("n")));

    assertThat(rows.subList(0, 3))
        .containsExactly(
            "1970-01-01T00:00:00Z|Lyon|0.1",
            "row 2: column 't' has no value {\"t\":null,\"shop.city\":\"a\\\"b\",\"n\":2.0}",
            "row 3: 'NaN' in column 'n' is not a number {\"t\":\"1970-01-01T00:00:00.001\",\"shop.city\":null,\"n\":\"NaN\"}");
    assertThat(rows.get(3)).startsWith("row 4: ").contains("is not a time in the years 0 to 9999");
  }

  @Test
  void aNameWithDotsWinsAndAnUnknownOneListsTheFields() throws Exception {
    Path file =
        TestFiles.parquet(
            folder,
            "SELECT epoch_ms(0) AS t, {b: 'nested', c: 'c'} AS a, 'literal' AS \"a.b\", '1,5' AS n");

    assertThat(
            TestFiles.read(file, TestFiles.untyped("1", List.of("a.b", "A.C", "a"), List.of("n"))))
        .containsExactly("1970-01-01T00:00:00Z|literal|c|{\"b\":\"nested\",\"c\":\"c\"}|1.5");
    assertThatThrownBy(() -> TestFiles.read(file, TestFiles.untyped("t", List.of("a.d"), NONE)))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("there is no 'a.d'", "'a.c'");
  }

  @Test
  void declaredTypesMayDifferFromTheFiles() throws Exception {
    Path file =
        TestFiles.parquet(
            folder,
            "FROM (VALUES (1, 1.5, {a: 7, b: 'x'}), (300, 2, NULL), (NULL, 3, NULL)) v(n, d, s)");
    DataType narrower = DataType.row(List.of(new DataType.Field("a", DataType.DOUBLE)));
    ReadOptions options =
        TestFiles.declared(
            new DeclaredRows.Field(List.of("n"), DataType.of(Type.TINYINT), false, false),
            new DeclaredRows.Field(List.of("D"), DataType.decimal(9, 3), true, false),
            new DeclaredRows.Field(List.of("s"), narrower, true, false),
            new DeclaredRows.Field(List.of("s", "a"), DataType.STRING, true, false),
            new DeclaredRows.Field(List.of("absent"), DataType.INT, true, false),
            new DeclaredRows.Field(List.of("file.name"), DataType.STRING, true, true));

    assertThat(TestFiles.read(file, options))
        .satisfiesExactly(
            row -> assertThat(row).isEqualTo("1|1.500|[7.0]|7|null|rows.parquet"),
            row -> assertThat(row).contains("'300' in column 'n' does not fit its type, TINYINT"),
            row -> assertThat(row).contains("column 'n' has no value, but is TINYINT NOT NULL"));
  }

  @Test
  void arrivalsPartitionsAndMarkersAreRead() throws Exception {
    Path file =
        TestFiles.parquet(
            folder,
            "FROM (VALUES (epoch_ms(1), epoch_ms(5), 'a', true), (epoch_ms(2), NULL, 'b', false), (epoch_ms(3), NULL, 'a', NULL)) v(t, seen, p, m)");
    try (InputFiles input =
        TestFiles.open(ReadOptions.of(new Columns("t", "seen", "p", "m", NONE, NONE)), file)) {
      EventBatch batch = new EventBatch(input.schema());
      input.read(batch);

      assertThat(batch.arrivals()).startsWith(5, EventBatch.NO_ARRIVAL);
      assertThat(batch.partitions()).startsWith(0, 1, 0);
      assertThat(List.of(batch.kind(0), batch.kind(1), batch.kind(2)))
          .containsExactly(EventBatch.Kind.MARKER, EventBatch.Kind.EVENT, EventBatch.Kind.EVENT);
    }
  }

  /** The local times pass the hour that occurs twice, where a row's time depends on the last. */
  @Test
  void aRunResumesAfterAnyRow() throws Exception {
    Path file =
        TestFiles.write(
            folder.resolve("rows"),
            "SELECT TIMESTAMP '2024-10-27 04:00:00' - to_seconds(2 * i) AS t, range(i % 3) AS l, nullif(i % 9, 0) AS n FROM range(5000) t(i)",
            "FORMAT parquet, ROW_GROUP_SIZE 2048");
    ReadOptions options = inBerlin(TestFiles.untyped("t", List.of("l"), List.of("n")));
    List<String> all = TestFiles.read(file, options);
    List<byte[]> positions = positionsAfterEachRow(file, options);
    assertThat(positions).hasSize(5000);

    for (int done : new int[] {1, 1801, 2047, 2048, 2049, 3000, 4096, 4999, 5000}) {
      try (InputFiles input = TestFiles.open(options, file)) {
        input.keepBookmarks();
        input.resume(positions.get(done - 1));

        assertThat(TestFiles.rest(input)).isEqualTo(all.subList(done, all.size()));
      }
    }
  }

  @Test
  void aChangedFileIsNotResumed() throws Exception {
    ReadOptions options = TestFiles.untyped("t", NONE, NONE);
    Path file = TestFiles.parquet(folder, "SELECT epoch_ms(1) AS t");
    byte[] position = positionsAfterEachRow(file, options).get(0);
    TestFiles.parquet(folder, "SELECT epoch_ms(2) AS t");

    try (InputFiles input = TestFiles.open(options, file)) {
      input.keepBookmarks();
      assertThatThrownBy(() -> input.resume(position))
          .hasMessageContaining("has changed since the checkpoint");
    }
  }

  private static List<byte[]> positionsAfterEachRow(Path file, ReadOptions options) {
    List<byte[]> positions = new ArrayList<>();
    try (InputFiles input = TestFiles.open(options, file)) {
      input.keepBookmarks();
      EventBatch batch = new EventBatch(input.schema());
      for (; input.read(batch); batch.clear()) {
        for (int rows = 1; rows <= batch.size(); rows++) {
          positions.add(batch.bookmark().after(rows));
        }
      }
    }
    return positions;
  }

  @Test
  void aFileWithoutRowsGivesNone() throws Exception {
    Path file = TestFiles.parquet(folder, "SELECT 1 AS t WHERE false");

    assertThat(TestFiles.read(file, TestFiles.untyped("t", NONE, NONE))).isEmpty();
  }

  @Test
  void aPipeIsRefusedWithTheRemedy() throws Exception {
    InputStream pipe =
        new ByteArrayInputStream(Files.readAllBytes(TestFiles.parquet(folder, "SELECT 1 AS t")));

    assertThatThrownBy(
            () ->
                InputFiles.replay(
                    List.of("-"),
                    pipe,
                    TestFiles.untyped("t", NONE, NONE),
                    new PartitionTable(),
                    Notices.NONE))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("is a Parquet file", "save it to a file");
  }
}
