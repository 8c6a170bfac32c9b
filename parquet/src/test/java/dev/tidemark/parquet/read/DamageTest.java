package dev.tidemark.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.InputFiles;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.data.EventBatch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
  private static final int TRIALS = 400;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION uncompressed",
        "COMPRESSION snappy",
        "COMPRESSION uncompressed, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 1"
      })
  void damageToDuckDbsFilesGivesRowsOrAClearError(String options) throws Exception {
    String query = DuckDbFilesTest.EVERY_TYPE.replace("ROWS", "30");
    damage(TestFiles.write(folder.resolve("whole"), query, "FORMAT parquet, " + options));
  }

  @Test
  void damageToPagesOfVersion2GivesRowsOrAClearError() throws Exception {
    Path file = folder.resolve("whole");
    ParquetJavaFilesTest.write(
        ParquetJavaFilesTest.builder(file)
            .withWriterVersion(WriterVersion.PARQUET_2_0)
            .withPageWriteChecksumEnabled(false),
        60);
    damage(file);
  }

  private void damage(Path whole) throws IOException {
    ReadOptions options = TestFiles.declared(TestFiles.columnsOf(whole));
    int rows = TestFiles.read(whole, options).size();
    byte[] original = Files.readAllBytes(whole);
    Path file = folder.resolve("damaged");
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < Integer.getInteger("damage.trials", TRIALS); trial++) {
      byte[] bytes = original.clone();
      int at = 4 + random.nextInt(bytes.length - 12);
      if (trial % 2 == 0) {
        bytes[at] = (byte) random.nextInt();
      } else {
        // A length of about a gigabyte, in Thrift and in a page alike.
        System.arraycopy(HexFormat.of().parseHex("feffffff07"), 0, bytes, at, 5);
      }
      Files.write(file, bytes);
      try {
        assertThat(TestFiles.read(file, options)).as("trial %d", trial).hasSize(rows);
      } catch (TidemarkException error) {
        assertThat(error).hasMessageContainingAll(file.toString(), "; ");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(TRIALS / 5);
  }

  @Test
  void aFileThatIsCutShortSaysSo() throws Exception {
    Path file = TestFiles.parquet(folder, "SELECT now() AS t");
    byte[] bytes = Files.readAllBytes(file);
    for (int length : new int[] {4, 11, bytes.length / 2, bytes.length - 1}) {
      Files.write(file, Arrays.copyOf(bytes, length));

      assertThatThrownBy(() -> TestFiles.columnsOf(file)).hasMessageContaining("cut short");
    }
  }

  @Test
  void aPageThatClaimsGigabytesIsRefusedBeforeItIsAllocated() throws Exception {
    Path file = TestFiles.parquet(folder, "SELECT epoch_ms(i) AS t, i FROM range(1000) t(i)");
    byte[] bytes = Files.readAllBytes(file);
    PageHeader header = Util.readPageHeader(new ByteArrayInputStream(bytes, 4, bytes.length));
    ByteArrayOutputStream forged = new ByteArrayOutputStream();
    Util.writePageHeader(header.setUncompressed_page_size(2_000_000_000), forged);
    System.arraycopy(forged.toByteArray(), 0, bytes, 4, forged.size());
    Files.write(file, bytes);

    assertThatThrownBy(() -> TestFiles.read(file, TestFiles.untyped("t", List.of(), List.of())))
        .hasMessageContaining("a page claims 2,000,000,000 bytes");
  }

  @Test
  void aColumnThatIsNotInUseIsNotRead() throws Exception {
    Path file = TestFiles.parquet(folder, "SELECT i, epoch_ms(i) AS t FROM range(1000) t(i)");
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 4, 100, (byte) -1);
    Files.write(file, bytes);

    assertThat(TestFiles.read(file, TestFiles.untyped("t", List.of(), List.of()))).hasSize(1000);
  }

  @Test
  void longValuesMakeShortBatches() throws Exception {
    Path file =
        TestFiles.parquet(
            folder,
            "SELECT epoch_ms(i) AS t, repeat('x', 100000) AS k, [k] AS l FROM range(200) t(i)");
    for (String key : List.of("k", "l[0]")) {
      try (InputFiles input =
          TestFiles.open(TestFiles.untyped("t", List.of(key), List.of()), file)) {
        EventBatch batch = new EventBatch(input.schema());
        input.read(batch);

        assertThat(batch.size()).isBetween(1, 3);
      }
    }
  }
}
