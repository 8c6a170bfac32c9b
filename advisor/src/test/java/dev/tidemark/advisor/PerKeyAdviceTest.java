package dev.tidemark.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.advisor.Streams.Row;
import dev.tidemark.advisor.findings.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PerKeyAdviceTest {
  private static final long HOUR = 3_600_000;

  private static List<Row> healthyBut(UnaryOperator<Row> change) {
    return Streams.healthy(10_000, 1).stream().map(change).toList();
  }

  private static Row lateIf(boolean isLate, Row row, String key) {
    return new Row(row.time() - (isLate ? HOUR : 0), row.arrival(), row.key(), key);
  }

  private static List<Row> withALateKey() {
    return healthyBut(row -> lateIf(row.key().equals("k3"), row, row.key()));
  }

  private static Advice tune(List<Row> rows, String windows, boolean partitioned) {
    return Streams.tune(rows, Streams.question(windows, true, partitioned));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling:10s", "sliding:1m/10s", "session:2s"})
  void aKeyThatUploadsLateIsServedByItsOwnWatermark(String windows) {
    Advice advice = tune(withALateKey(), windows, false);

    assertThat(advice.findings()).map(Finding::kind).containsExactly(Finding.Kind.KEY_SKEW);
    Advice.PerKey perKey = advice.perKey().orElseThrow();
    assertThat(perKey.perKeyMillis()).isLessThan(10_000);
    assertThat(perKey.delayMillis()).isBetween(HOUR - 60_000, HOUR + HOUR / 10);
    assertThat(perKey.lost()).isLessThanOrEqualTo(advice.allowed());
  }

  @Test
  void itIsOfferedBesideTheFindingThatTheKeysPartitionHasAWrongClock() {
    assertThat(tune(withALateKey(), "tumbling:10s", true).findings())
        .map(Finding::kind)
        .containsExactly(Finding.Kind.BAD_CLOCK, Finding.Kind.KEY_SKEW);
  }

  @Test
  void aRowFromTheFutureIsGuardedAgainstFirst() {
    List<Row> rows = new ArrayList<>(withALateKey());
    Row wrong = rows.get(5000);
    rows.set(5000, new Row(wrong.time() + 100 * HOUR, wrong.arrival(), "p", wrong.key()));

    assertThat(tune(rows, "tumbling:10s", false).perKey().orElseThrow().delayMillis())
        .isLessThan(2 * HOUR);
  }

  @Test
  void itIsNotOfferedWhereEveryKeyHasLateRows() {
    List<Row> rows = healthyBut(row -> lateIf(row.time() % 10 == 0, row, row.key()));

    assertThat(tune(rows, "tumbling:10s", false).perKey()).isEmpty();
  }

  @Test
  void itIsNotOfferedWhereKeysNeverComeAgain() {
    List<Row> rows = healthyBut(row -> lateIf(row.key().equals("k3"), row, "id" + row.arrival()));

    assertThat(tune(rows, "tumbling:10s", false).perKey()).isEmpty();
  }
}
