package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.formats.number.DecimalMark;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.Windows;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Coverage-guided fuzzing of every parser written here. An ordinary test run replays the inputs
 * kept under {@code ParsersFuzzTestInputs}; CONTRIBUTING.md says how to fuzz.
 */
class ParsersFuzzTest {
  private static final JsonMapper JACKSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /** Any input gives rows or a refusal, and the same however its bytes are delivered. */
  @FuzzTest(maxDuration = "45s")
  void wholeInput(byte[] bytes) {
    for (ReadOptions options :
        List.of(
            Read.options("time", "k", "x"),
            Read.options("1", "2", null),
            Read.options("time", "status", "bytes"))) {
      assertThat(outcome(options, Read.trickle(bytes, 1)))
          .isEqualTo(outcome(options, new ByteArrayInputStream(bytes)));
    }
  }

  private static List<String> outcome(ReadOptions options, InputStream in) {
    try {
      return new Read(options).stream(in).rows;
    } catch (TidemarkException refusal) {
      return List.of("refused");
    }
  }

  /** A line is a record exactly when Jackson reads it as an object. */
  @FuzzTest(maxDuration = "30s")
  void jsonLine(byte[] bytes) {
    String line =
        "{\"time\":1,\"v\":" + new String(bytes, ISO_8859_1).replaceAll("[\r\n]", " ") + "}";
    ReadOptions options = Read.with(Read.options("time", null, null), "epoch-s", "UTC");
    List<String> rows = Read.of(options, "{\"time\":1}\n" + line + "\n").rows;
    boolean accepted = rows.size() == 2 && !rows.get(1).contains("JSON");

    boolean onlyJacksonTakesIt = line.contains("INF") || line.contains("+Inf");
    if (!onlyJacksonTakesIt && line.length() < 500) {
      assertThat(accepted).as(line).isEqualTo(isJson(line));
    }
  }

  private static boolean isJson(String line) {
    try {
      return JACKSON.readTree(line).isObject();
    } catch (JacksonException e) {
      return false;
    }
  }

  /** What a time reads as does not depend on the time before it, and ISO reads as in the JDK. */
  @FuzzTest(maxDuration = "30s")
  void time(byte[] bytes) {
    String[] texts = new String(bytes, UTF_8).split("\n", -1);
    for (String format : List.of("day-first", "epoch-s", "epoch-ns")) {
      Supplier<TimeParser> parsers =
          () -> TimeFormat.parse(format).newParser(ZoneOffset.UTC, warning -> {});
      TimeParser used = parsers.get();
      for (String text : texts) {
        long read = used.parse(text);
        assertThat(read).as(text).isEqualTo(parsers.get().parse(text));
        if (format.equals("day-first")
            && text.matches("\\d{4}-.*(Z|[+-]\\d\\d:\\d\\d)")
            && !text.matches(".*(\\.\\D|[+-]\\d\\d:\\d\\d:).*")) {
          byJdk(text).ifPresent(expected -> assertThat(read).as(text).isEqualTo(expected));
        }
      }
    }
  }

  private static Optional<Long> byJdk(String text) {
    try {
      return Optional.of(OffsetDateTime.parse(text).toInstant().toEpochMilli());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** A number that BigDecimal reads within the limits is read as the same number. */
  @FuzzTest(maxDuration = "20s")
  void number(byte[] bytes) {
    String text = new String(bytes, UTF_8).replaceAll("[\"\r\n]", "");
    ReadOptions options =
        new ReadOptions(
            Read.options("time", null, "x").columns(),
            LayoutOptions.DETECT,
            null,
            null,
            ZoneOffset.UTC,
            DecimalMark.POINT,
            null);
    List<String> rows = Read.of(options, "time,x\n1700000000,\"" + text + "\"\n").rows;

    assertThat(rows).hasSize(1);
    if (text.matches("[+-]?(\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40})([eE][+-]?\\d{1,2})?")) {
      assertThat(rows.get(0))
          .endsWith("|" + new BigDecimal(text).stripTrailingZeros().toPlainString());
    }
  }

  /** An option's text is refused with a message, or prints as text that reads back the same. */
  @FuzzTest(maxDuration = "20s")
  void optionText(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    List<Function<String, Object>> parsers =
        List.of(WatermarkStrategy::parse, Windows::parse, Durations::parse);
    for (Function<String, Object> parser : parsers) {
      Object parsed;
      try {
        parsed = parser.apply(text);
      } catch (IllegalArgumentException refusal) {
        assertThat(refusal).isExactlyInstanceOf(IllegalArgumentException.class);
        continue;
      }
      assertThat(parser.apply(parsed.toString())).isEqualTo(parsed);
    }
  }
}
