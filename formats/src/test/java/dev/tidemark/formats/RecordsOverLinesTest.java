package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.records.Layout;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.formats.records.MessageScanner;
import dev.tidemark.formats.records.Sample;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stack traces, and the parts of a container's long lines, make one record each. */
@Timeout(120)
class RecordsOverLinesTest {
  private static final String TEN = "2024-01-31T10:00:00Z";

  @TempDir Path folder;

  private enum Kind {
    STACK_TRACES,
    CRI,
    DOCKER;

    ReadOptions options() {
      return this == STACK_TRACES
          ? multiline(null, "message.id")
          : Read.options("time", "log.id", null);
    }

    String part(String stream, String text, boolean isLast) {
      return this == CRI
          ? "%s %s %s %s\n".formatted(TEN, stream, isLast ? "F" : "P", text)
          : "{\"log\":\"%s%s\",\"stream\":\"%s\",\"time\":\"%s\"}\n"
              .formatted(text.replace("\"", "\\\""), isLast ? "\\n" : "", stream, TEN);
    }
  }

  private static ReadOptions multiline(String pattern, String key) {
    return Read.with(
        Read.options("time", key, null),
        new LayoutOptions(
                null, pattern == null ? null : LinePattern.parse(pattern), null, false, false)
            .withMultiline(true));
  }

  /** Writes the records 0, 1 and so on, and lists the rows that they are. */
  private static List<String> randomLines(Kind kind, Random dice, int records, List<String> rows) {
    List<String> lines = new ArrayList<>();
    while (rows.size() < records) {
      int id = rows.size();
      rows.add(TEN + "|" + id);
      if (kind == Kind.STACK_TRACES) {
        lines.add(TEN + " ERROR failed id=" + id + "\n");
        for (int further = dice.nextInt(4); further > 0; further--) {
          lines.add(dice.nextInt(4) == 0 ? "\n" : "\tat shop.Cart.add(Cart.java:7)\n");
        }
        continue;
      }
      String rest = "{\"pad\":\"n\",\"id\":" + id + "}";
      while (id > 0 && dice.nextBoolean()) {
        int cut = dice.nextInt(rest.length());
        lines.add(kind.part("stdout", rest.substring(0, cut), false));
        rest = rest.substring(cut);
        if (dice.nextInt(3) == 0) {
          lines.add(kind.part("stderr", "{\"id\":", false));
          lines.add(kind.part("stderr", rows.size() + "}", true));
          rows.add(TEN + "|" + rows.size());
        }
      }
      lines.add(kind.part("stdout", rest, true));
    }
    return lines;
  }

  @ParameterizedTest
  @EnumSource
  void howeverTheBytesArrive(Kind kind) {
    for (int seed = 0; seed < 10; seed++) {
      List<String> rows = new ArrayList<>();
      String text = String.join("", randomLines(kind, new Random(seed), 40, rows));
      byte[] bytes = (seed % 2 == 0 ? text : text.replace("\n", "\r\n")).getBytes(UTF_8);

      assertThat(Read.of(kind.options(), bytes).rows).isEqualTo(rows);
      assertThat(new Read(kind.options()).stream(Read.trickle(bytes, seed)).rows).isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anyPausesRotationsAndKillsGiveEachRecordOnce(Kind kind) throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      Random dice = new Random(seed);
      List<String> rows = new ArrayList<>();
      List<String> lines = randomLines(kind, dice, 20, rows);
      Path log = Files.createDirectory(folder.resolve("seed-" + seed)).resolve("app.log");
      Files.writeString(log, lines.remove(0));
      int rotations = 0;
      try (LogFollower follower = new LogFollower(log, kind.options())) {
        for (String line : lines) {
          int action = dice.nextInt(12);
          if (action == 0) {
            follower.catchUp();
            Files.move(log, log.resolveSibling("app.log-2024010" + rotations++));
          }
          int cut = dice.nextInt(line.length());
          Files.writeString(log, line.substring(0, cut), CREATE, APPEND);
          if (action == 1) {
            follower.catchUp();
          }
          Files.writeString(log, line.substring(cut), APPEND);
          if (action == 2 || action == 3) {
            follower.step();
            follower.checkpoint(dice.nextInt(follower.rowsInBatch() + 1)).catchUp().kill();
            follower.resume();
          }
        }
        assertThat(follower.catchUp().stop().read.rows).as("seed " + seed).isEqualTo(rows);
      }
    }
  }

  @Test
  void theLastGroupAndTheRecordHaveTheFurtherLines() {
    String trace = TEN + " ERROR lost\r\njava.io.IOException\r\n\r\n#1 \tat a.B";
    Read read =
        Read.of(
            multiline("^(?<time>\\d\\S+) \\w+ (?<text>.*)$", "text"),
            "\tat an.Earlier\r\n" + trace + "\r\n\r\n" + "2024-13-45 INFO bad\r\n");

    assertThat(read.rows).hasSize(3);
    assertThat(read.rows.get(0)).startsWith("malformed line 1");
    assertThat(read.rows.get(1)).isEqualTo(TEN + "|lost\njava.io.IOException\n\n#1 \tat a.B");
    assertThat(read.records.get(1)).isEqualTo(trace);
    assertThat(read.rows.get(2)).startsWith("malformed line 7");
  }

  @Test
  void aMessageIsOneRecordWithAllItsLines() {
    String value = TEN + " ERROR lost\n\tat a.B\n";
    ReadOptions options = multiline(null, "message");
    List<WantedField> wanted = options.columns().wanted();
    MessageSample sample = new MessageSample("t", List.of(value.getBytes(UTF_8)), List.of(), true);
    Sample lines = Sample.of(sample.asText(wanted, options.layout()).input());
    Layout layout =
        Layout.detect(lines, options.layout(), List.of(), wanted, text -> false).orElseThrow();
    MessageScanner scanner = new MessageScanner(layout, wanted.size());
    Bytes message = new Bytes();

    message.append(value);
    assertThat(scanner.scan(message, 0).text(1)).isEqualTo("ERROR lost\n\tat a.B");
    message.append(value);
    assertThat(scanner.scan(message, 0).problem()).contains("more than one record");
  }

  @Test
  void aFollowedRecordDoesNotWaitForTheNext() throws IOException {
    Path log = Files.writeString(folder.resolve("app.log"), TEN + " ERROR lost\n\tat a.B\n");
    try (LogFollower follower = new LogFollower(log, multiline(null, "message"))) {
      assertThat(follower.catchUp().read.rows).containsExactly(TEN + "|ERROR lost\n\tat a.B");

      Files.writeString(log, "\tat c.D\n", APPEND);

      assertThat(follower.catchUp().stop().read.rows).hasSize(1);
      assertThat(follower.read.notices).anyMatch(note -> note.contains("line 3 is the rest"));
    }
  }

  @Test
  void aRotationMayCutARecordsFirstLine() throws IOException {
    Path log = Files.writeString(folder.resolve("app.log"), TEN + " INFO a\n2024-01-");
    try (LogFollower follower = new LogFollower(log, multiline(null, "level"))) {
      follower.catchUp();
      Files.move(log, folder.resolve("app.log.1"));
      Files.writeString(log, "31T10:00:00Z WARN b\n");

      assertThat(follower.catchUp().read.rows).containsExactly(TEN + "|INFO", TEN + "|WARN");
    }
  }

  @Test
  void aPatternThatMatchesNoLaterLineMeetsTheLimit() {
    String text = TEN + " up\n" + ("x".repeat(1023) + "\n").repeat(8300);

    assertThatThrownBy(() -> Read.of(multiline("^(?<time>\\d\\S+)", null), text))
        .hasMessageContainingAll("line 1", "lines that continue it", "8 MiB");
  }

  @Test
  void aTableHasNoLinesThatContinue() {
    assertThatThrownBy(() -> Read.of(multiline(null, null), "time,k\n" + TEN + ",a\n"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("start a record");
  }

  @Test
  void aLineThatNeverEndsIsReadAsItStands() {
    String text =
        Kind.CRI.part("stdout", "open", false)
            + Kind.CRI.part("stderr", "other", true).repeat(150)
            + Kind.CRI.part("stdout", "rest", true)
            + Kind.CRI.part("stdout", "last", false);

    assertThat(Read.of(Read.options("time", "log", null), text).rows)
        .hasSize(152)
        .startsWith(TEN + "|open")
        .endsWith(TEN + "|other", TEN + "|last");
  }

  @Test
  void aShippersRecordsWithoutLineBreaksAreNoParts() {
    String text = Kind.DOCKER.part("stdout", "a", false).repeat(2);

    assertThat(Read.of(Read.options("time", "log", null), text).rows).hasSize(2);
  }
}
