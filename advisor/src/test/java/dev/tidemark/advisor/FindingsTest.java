package dev.tidemark.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.advisor.Streams.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault gives its own finding and no other, with arrival times and without. */
class FindingsTest {
  private final List<Row> rows = Streams.healthy(10_000, 1);

  private static List<String> findings(List<Row> rows, boolean hasArrivals) {
    return Streams.tune(rows, Streams.question("tumbling:10s", hasArrivals, true))
        .findings()
        .stream()
        .map(
            finding ->
                finding.kind().label()
                    + (finding.row().isPresent()
                        ? " " + finding.row().getAsLong()
                        : finding.partition().map(name -> " " + name).orElse("")))
        .toList();
  }

  private static Row shifted(Row row, long millis) {
    return new Row(row.time() + millis, row.arrival(), row.partition(), row.key());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void aHealthyStreamHasNoneEvenWhenThinOrQuietAtNight(int seed) {
    List<Row> withNights = new ArrayList<>();
    for (Row row : Streams.healthy(5000, seed)) {
      long later =
          withNights.size() / 1000 * 40_000_000L
              + (seed > 3 ? 30 * (row.arrival() - Streams.START) : 0);
      withNights.add(
          new Row(row.time() + later, row.arrival() + later, row.partition(), row.key()));
    }

    assertThat(findings(withNights, seed % 2 == 0)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0,true", "4000,true", "4000,false", "9990,false"})
  void aFutureTimestamp(int index, boolean hasArrivals) {
    rows.set(index, shifted(rows.get(index), 86_400_000));

    assertThat(findings(rows, hasArrivals)).containsExactly("future_timestamp " + (index + 1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPunctualRowBeforeAnUploadedBacklogIsNotFromTheFuture(boolean hasArrivals) {
    List<Row> thin = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      long now = Streams.START + step * 600_000L;
      thin.add(new Row(now, now + 1000, "p0", "a"));
      for (int old = 0; step % 500 == 499 && old < 15; old++) {
        thin.add(new Row(now - 7_200_000 + old, now + 2000, "p0", "b"));
      }
    }

    assertThat(findings(thin, hasArrivals)).noneMatch(kind -> kind.startsWith("future"));
  }

  @ParameterizedTest
  @CsvSource({"-3600000,true", "3600000,true", "-3600000,false", "3600000,false"})
  void aWrongClock(long error, boolean hasArrivals) {
    rows.replaceAll(row -> row.partition().equals("p2") ? shifted(row, error) : row);

    assertThat(findings(rows, hasArrivals)).containsExactly("bad_clock p2");
    Question question = Streams.question("tumbling:10s", 0, hasArrivals, true, List.of("p2"));
    Advice mended = Streams.tune(rows, question).leading();
    rows.removeIf(row -> row.partition().equals("p2"));
    Advice without = Streams.tune(rows, Streams.question("tumbling:10s", hasArrivals, true));
    assertThat(mended.recommended()).isEqualTo(without.recommended());
    assertThat(mended.partitioned()).isEqualTo(without.partitioned());
  }

  @Test
  void aClockThatIsYearsBehindIsFoundWithoutPartitionsAndBehindARowFromTheFuture() {
    rows.replaceAll(row -> row.key().equals("k2") ? shifted(row, -80_000_000_000L) : row);
    rows.set(5000, shifted(rows.get(5000), 160_000_000_000L));

    Advice advice = Streams.tune(rows, Streams.question("tumbling:10s", false, false));

    assertThat(advice.findings())
        .map(finding -> finding.kind().label())
        .containsExactly("future_timestamp", "bad_clock");
    assertThat(advice.leading().delayMillis()).isBetween(1L, 5000L);
  }

  @Test
  void aGrowingBacklog() {
    rows.replaceAll(row -> shifted(row, (Streams.START - row.arrival()) / 20));

    assertThat(findings(rows, true)).containsExactly("growing_backlog");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPartitionThatFallsSilent(boolean hasArrivals) {
    rows.removeIf(row -> row.partition().equals("p1") && row.arrival() > Streams.START + 300_000);

    assertThat(findings(rows, hasArrivals)).containsExactly("stalling_partition p1");
  }

  @Test
  void disorderBetweenPartitions() {
    rows.replaceAll(row -> new Row(row.arrival(), row.arrival(), row.partition(), row.key()));
    rows.sort(
        Comparator.<Row>comparingLong(row -> row.time() / 20_000).thenComparing(Row::partition));

    assertThat(findings(rows, false))
        .contains("partition_skew")
        .doesNotContain("bad_clock p0", "bad_clock p3");
  }

  @Test
  void newestFirst() {
    rows.sort(Comparator.comparingLong(Row::time).reversed());

    assertThat(findings(rows, false)).containsExactly("newest_first");
  }

  @Test
  void aShortSample() {
    assertThat(findings(rows.subList(0, 500), true)).containsExactly("short_sample");
  }
}
