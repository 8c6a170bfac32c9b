package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code --sender}: how it reaches the budget, and what the summary and the advice say of it. */
class SenderTest {
  private static final int ROWS = 20_000;
  private static final String INPUT = "~/in.csv --time t --time-format epoch-ms --summary ~/s.json";
  private static final String JOB = INPUT + " --window tumbling:1ms --budget 1% --out ~/out.csv";

  @TempDir Path folder;

  /** Eight hosts take turns, and host 3 is five seconds behind during one stretch. */
  @BeforeEach
  void writeStream() throws IOException {
    write(row -> row % 8, row -> row % 8 == 3 && row > 12_000 && row < 15_000 ? 5000 : 0);
  }

  private void write(IntUnaryOperator host, IntUnaryOperator behindMillis) throws IOException {
    Random dice = new Random(1);
    StringBuilder rows = new StringBuilder("t,host,id\n");
    for (int row = 0; row < ROWS; row++) {
      long time = 1_700_000_000_000L + 10L * row - dice.nextInt(30) - behindMillis.applyAsInt(row);
      rows.append(time + ",host " + host.applyAsInt(row) + "," + host.applyAsInt(row) + "\n");
    }
    Files.writeString(folder.resolve("in.csv"), rows);
  }

  private Call call(String arguments) {
    Call call = Call.of(folder, "", arguments);
    assertThat(call.status()).as(call.err()).isZero();
    return call;
  }

  private JsonNode summary() {
    return Call.json(folder.resolve("s.json"));
  }

  private List<String> names(String field) {
    return summary().get(field).findValuesAsString("sender");
  }

  @Test
  void everyWayToNameTheSenderGivesTheGeneratorsOwnResult() throws IOException {
    ManualClock clock = new ManualClock(Long.MIN_VALUE);
    WatermarkGenerator generator =
        WatermarkGenerator.builder(WatermarkStrategy.budget(0.01)).clock(clock).build();
    long late = 0;
    for (String line : Files.readAllLines(folder.resolve("in.csv")).subList(1, ROWS + 1)) {
      long time = Long.parseLong(line.split(",", -1)[0]);
      clock.advanceTo(time);
      late += generator.isLateEvent(time) ? 1 : 0;
      long unused =
          generator.observe(time, 0, time + 1, false, Long.parseLong(line.split(",", -1)[2]));
    }
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        inputs:
          a: {from: in.csv, time: t, time-format: epoch-ms, budget: 1%, sender: host}
        stages:
          counts: {window: 'tumbling:1ms'}
        """);
    Files.writeString(
        folder.resolve("job.sql"),
        """
        CREATE TABLE a (t BIGINT, host STRING, id INT, ts AS TO_TIMESTAMP_LTZ(t, 3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv', 'tidemark.format' = 'csv',
          'tidemark.budget' = '1%', 'tidemark.sender' = 'id');
        SELECT COUNT(*) FROM TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '0.001' SECOND) GROUP BY window_start, window_end;
        """);

    for (String job :
        List.of(
            JOB + " --sender host",
            JOB + " --sender 2 --key host --watermarks ~/rises.csv",
            "--job ~/job.yaml --summary ~/s.json",
            "--job ~/job.sql --summary ~/s.json")) {
      call("run " + job);
      assertThat(summary().get("late").asLong()).as(job).isEqualTo(late);
      assertThat(summary().get("watermark").asString())
          .isEqualTo(generator.currentWatermark().toInstant().toString());
    }
    call("tune " + INPUT + " --sender host");
    assertThat(summary().get("senders").get("lost").asLong()).isEqualTo(late);
  }

  @Test
  void aMissedBudgetNamesTheSenderAmongThousandsAndTheStretch() throws IOException {
    write(row -> isFlood(row) ? -1 : row, row -> isFlood(row) ? 3_600_000 : 0);

    assertThat(call("run " + JOB + " --sender host").err())
        .containsPattern("was missed: .* among rows 1[23],\\d+ to .* from sender 'host -1'");
    assertThat(names("late_senders")).containsExactly("host -1");
  }

  private static boolean isFlood(int row) {
    return row >= 12_500 && row < 13_500;
  }

  @Test
  void aLongWaitNamesTheSenderAndTheStretchAlsoAfterAResume() throws IOException {
    write(row -> row % 8, row -> row % 8 == 3 ? Math.max(0, row - 12_000) / 2 : 0);
    String job = "run " + JOB + " --sender host --checkpoint ~/state --checkpoint-every 14000rows";
    assertThat(call(job).err())
        .containsPattern(
            "The wait was long: it was usually .* among rows 1\\d,\\d+ to .* from sender 'host 3'");
    assertThat(names("slow_senders")).containsExactly("host 3");
    JsonNode cause = summary().get("long_wait_because");
    Files.delete(folder.resolve("state/checkpoint-0000000003"));

    assertThat(call(job).err()).contains("resuming after row 14,000");
    assertThat(summary().get("long_wait_because")).isEqualTo(cause);
  }

  @Test
  void sendersThatAreAllAlikeAreNotBlamed() throws IOException {
    write(row -> row % 3, row -> row * 7919 % 5000);

    assertThat(call("run " + JOB + " --sender host").err())
        .doesNotContain("sender", "wait was long");
    assertThat(names("slow_senders")).isEmpty();
  }

  @Test
  void tuneSaysWhatSendersGainAndGivesTheSameAdviceOtherwise() {
    String tune = "tune " + INPUT + " --window session:15ms";
    List<String> without = call(tune).out().lines().toList();

    String with = call(tune + " --sender host").out();

    assertThat(with.lines()).containsAll(without).hasSize(without.size() + 1);
    assertThat(with).contains("--sender host");
  }

  @Test
  void tuneTriesTheSendersOfAJobsInputAndOfAMendedStream() throws IOException {
    call("run " + JOB + " --sender host");
    long late = summary().get("late").asLong();
    Files.writeString(
        folder.resolve("job.yaml"),
        "{input: in.csv, time: t, time-format: epoch-ms, window: 'tumbling:1ms', sender: host}");

    assertThat(call("tune --job ~/job.yaml --summary ~/s.json").out()).contains("With sender host");
    assertThat(summary().findValue("senders").get("lost").asLong()).isEqualTo(late);

    List<String> lines = new ArrayList<>(Files.readAllLines(folder.resolve("in.csv")));
    lines.add(5000, "1900000000000,host 0,0");
    Files.write(folder.resolve("in.csv"), lines);
    call("tune " + INPUT + " --key id --sender host");
    assertThat(summary().at("/after_remedies/senders/lost").asLong()).isEqualTo(late);
  }

  @Test
  void aSenderThatIsMissingOrUselessIsPointedOut() {
    Call unknown = Call.of(folder, "", "run " + JOB + " --sender hots");
    assertThat(unknown.status()).isEqualTo(2);
    assertThat(unknown.err()).contains("--sender", "'hots'", "host");

    assertThat(call("run " + JOB.replace("budget 1%", "delay 1s") + " --sender host").err())
        .contains("--sender has no effect without --budget");
  }
}
