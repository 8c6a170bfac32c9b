package dev.tidemark.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Type;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WritersTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private String write(OutputFormat format, boolean rawText, String... keys) {
    List<String> columns =
        new TableContents.Results(0, List.of("count"), List.of("count", "sum_x"), false)
            .columnNames(false);
    Batch results =
        new Batch(
            Schema.of(
                Column.notNull("window_start", Type.INSTANT),
                Column.notNull("window_end", Type.INSTANT),
                Column.notNull("count", Type.STRING),
                Column.nullable("count", Type.NUMBER),
                Column.nullable("sum_x", Type.NUMBER)));
    for (String key : keys) {
      int row = results.addRow(999);
      results.longs(0).set(row, -1);
      results.longs(1).set(row, 1000);
      results.texts(2).set(row, key);
      results.decimals(3).set(row, 12, 0);
      results.vector(4).setNull(row);
    }
    try (RowWriter writer =
        new BatchWriter(
            format.newWriter(Destination.stream("test", bytes), columns, rawText),
            TableLayout.of(results.schema()))) {
      writer.write(results, new Selection().setRange(0, keys.length));
    }
    return bytes
        .toString(UTF_8)
        .replace("1969-12-31T23:59:59.999Z", "START")
        .replace("1970-01-01T00:00:01Z", "END");
  }

  @Test
  void csvQuotesAndGuardsText() {
    assertThat(
            write(
                OutputFormat.CSV, false, "a,\"b\"", "=1+2", "-5", "-", "@x", "+1e3", "\tx", "a;=1"))
        .isEqualTo(
            "window_start,window_end,key_count,count,sum_x\n"
                + Stream.of(
                        "\"a,\"\"b\"\"\"",
                        "'=1+2",
                        "-5",
                        "-",
                        "'@x",
                        "+1e3",
                        "\"'\tx\"",
                        "\"a;=1\"")
                    .map(cell -> "START,END," + cell + ",12,\n")
                    .collect(Collectors.joining()));
  }

  @Test
  void rawTextTurnsTheGuardOff() {
    assertThat(write(OutputFormat.CSV, true, "=1+2")).contains(",=1+2,");
  }

  @Test
  void jsonLinesAreExact() {
    String line =
        "{\"window_start\":\"START\",\"window_end\":\"END\",\"key_count\":\"=\\\"é\\u0000\",\"count\":12,\"sum_x\":null}\n";

    assertThat(write(OutputFormat.JSONL, false, "=\"é\0", "=\"é\0")).isEqualTo(line + line);
  }

  @Test
  void aTableLinesUpAndDisarmsControlCharacters() {
    assertThat(write(OutputFormat.TABLE, false, "a", "\u001B[2Jxx").lines().skip(1))
        .containsExactly("START  END  a               12", "START  END  \\u001b[2Jxx     12");
  }

  @Test
  void numbersAndTimesPrintAsTheJdkPrintsThem() {
    Random dice = new Random(1);
    NumberText numbers = new NumberText();
    TimeText times = new TimeText(Type.INSTANT, 'T');
    DecimalVector decimal = new DecimalVector();
    decimal.ensureCapacity(1);
    for (int i = 0; i < 50_000; i++) {
      long value =
          i == 0
              ? Long.MIN_VALUE
              : (dice.nextLong() >> dice.nextInt(64)) * (dice.nextBoolean() ? 1 : 1000);
      decimal.set(0, value, dice.nextInt(19));

      assertThat(numbers.of(decimal, 0))
          .hasToString(
              BigDecimal.valueOf(value, decimal.scale(0)).stripTrailingZeros().toPlainString());
      assertThat(times.of(value)).hasToString(Instant.ofEpochMilli(value).toString());
    }
  }
}
