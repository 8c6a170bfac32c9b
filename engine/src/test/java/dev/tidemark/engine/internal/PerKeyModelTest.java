package dev.tidemark.engine.internal;

import static dev.tidemark.engine.internal.Jobs.filter;
import static dev.tidemark.engine.internal.Jobs.input;
import static dev.tidemark.engine.internal.Jobs.job;
import static dev.tidemark.engine.internal.Jobs.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.internal.NaivePerKeyWindows.Bounds;
import dev.tidemark.engine.internal.NaivePerKeyWindows.Delays;
import dev.tidemark.engine.internal.NaivePerKeyWindows.Row;
import dev.tidemark.engine.internal.NaivePerKeyWindows.Shape;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.JobMistake;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowFiring;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows with a watermark for each key, against the naive model on generated streams. */
class PerKeyModelTest {
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");
  private static final long HOUR = 3_600_000;

  /**
   * @param unit the milliseconds in one step of the stream's time
   */
  private record Kind(String windows, boolean isCumulative, Shape shape, long unit) {}

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesInBatchesAndWithARestoreAfterEveryRow(int seed) {
    Random dice = new Random(seed * 7919L);
    Kind kind = kind(seed % 5, dice);
    Delays delays = delays(dice, kind.unit());
    Plan plan = planOf(kind, delays);
    List<Row> rows = rows(dice, kind.unit(), 400);
    NaivePerKeyWindows model = new NaivePerKeyWindows(kind.shape(), delays);
    PerKeyRun restarted = new PerKeyRun(plan);

    for (Row row : rows) {
      model.add(row);
      restarted.feed(row);
      assertThat(restarted.lines).as("each result leaves at once").hasSameSizeAs(model.lines);
      assertThat(restarted.engine.firstWindow().liveKeys()).isEqualTo(model.keysWithOpenWindows());
      restarted.restart();
    }
    PerKeyRun batched = new PerKeyRun(plan).feed(rows, () -> 1 + dice.nextInt(100));
    assertThat(batched.engine.firstWindow().liveKeys()).isEqualTo(model.keysWithOpenWindows());

    List<String> expected = model.finish();
    for (PerKeyRun run : List.of(batched, restarted)) {
      assertThat(run.finish()).as("%s, %s", kind.windows(), delays).isEqualTo(expected);
      Ledger ledger = run.engine.ledger();
      assertThat(ledger.late()).isEqualTo(countOf("late", expected));
      assertThat(ledger.partial()).isEqualTo(countOf("partial", expected));
      assertThat(ledger.counted() + ledger.late()).isEqualTo(rows.size());
    }
  }

  /** The first window emits each result once, so the model has its lateness in both delays. */
  @ParameterizedTest
  @MethodSource("seeds")
  void aLaterWindowGetsEveryResult(int seed) {
    Random dice = new Random(seed * 104_729L);
    Kind kind = kind(seed % 3, dice);
    Delays delays = delays(dice, 1);
    List<Row> rows = rows(dice, 1, 400);
    StageSpec.Window second = window("b", "odd", "tumbling:50ms", 0, "count,sum:sum_v", "k");
    Plan plan =
        Plan.of(
            job(
                List.of(input("in", delays.stream())),
                List.of(
                    filter("kept", "in", "k != k2"),
                    perKey(
                        window("a", "kept", kind.windows(), delays.lateness(), "count,sum:v", "k"),
                        delays.perKey()),
                    filter("odd", "a", "count != 2"),
                    seed % 2 == 0 ? perKey(second, 0) : second)));
    PerKeyRun restarted = new PerKeyRun(plan);
    rows.forEach(row -> restarted.feed(row).restart());
    PerKeyRun batched = new PerKeyRun(plan).feed(rows, () -> 1 + dice.nextInt(100));

    long heldBack = delays.lateness();
    NaivePerKeyWindows first =
        new NaivePerKeyWindows(
            kind.shape(), new Delays(delays.stream() + heldBack, delays.perKey() + heldBack, 0));
    rows.forEach(first::add);
    NaivePerKeyWindows patient = new NaivePerKeyWindows(fixed(50, 50), new Delays(HOUR, HOUR, 0));
    for (String line : first.finish()) {
      String[] parts = line.split("[ ,)]", -1);
      if (parts[0].equals("insert") && !parts[3].equals("k2") && !parts[4].equals("2")) {
        patient.add(new Row(Long.parseLong(parts[2]) - 1, parts[3], Long.parseLong(parts[5])));
      }
    }

    assertThat(batched.finish()).isEqualTo(restarted.finish());
    assertThat(batched.lines.stream().filter(line -> line.startsWith("insert")))
        .containsExactlyInAnyOrderElementsOf(patient.finish());
    assertThat(batched.engine.statuses()).last().extracting(StageStatus::late).isEqualTo(0L);
  }

  @Test
  void aLaterWindowWithOtherKeysMayNotHaveWatermarksForThem() {
    StageSpec first = perKey(window("a", "in", "tumbling:1s", 0, "count", "k", "p"), 0);
    StageSpec second = perKey(window("b", "a", "tumbling:1m", 0, "count", "k"), 0);
    StageSpec sorted = perKey(window("b", "sorted", "tumbling:1m", 0, "count", "k"), 0);

    assertThatThrownBy(() -> Plan.of(job(List.of(input("in", 0)), List.of(first, second))))
        .isInstanceOf(JobMistake.class)
        .hasMessageContaining("could lose rows of 'a'");
    Job reordered =
        job(List.of(input("in", 0)), List.of(first, new StageSpec.Reorder("sorted", "a"), sorted));
    assertThat(Plan.of(reordered).node("b")).isInstanceOf(WindowNode.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling:10ms", "sliding:30ms/10ms", "session:10ms", "calendar:day"})
  void timesAtTheEndsOfTheRangeAreCounted(String windows) {
    PerKeyRun run = new PerKeyRun(Plan.of(jobOf(windows, new Delays(Long.MAX_VALUE / 2, 0, 0))));
    for (long time : new long[] {Long.MIN_VALUE + 1, 0, Long.MAX_VALUE - 1, Long.MAX_VALUE - 1}) {
      run.feed(new Row(time, "k", 1));
    }

    assertThat(run.finish()).doesNotHaveDuplicates().last().asString().endsWith("k 2 2");
    assertThat(run.engine.ledger().counted()).isEqualTo(4);
  }

  @Test
  void theStateLimitCountsKeysUntilTheWatermarkHasPassedThem() {
    List<TestRun.Row> rows =
        LongStream.range(0, 50_000)
            .mapToObj(time -> new TestRun.Row(time, time, "p", "k" + time, BigDecimal.ONE))
            .toList();
    TestRun passing = new TestRun(jobOf("tumbling:10ms", new Delays(100, 0, 0)), 1 << 20);
    TestRun waiting = new TestRun(jobOf("tumbling:10ms", new Delays(HOUR, 0, 0)), 1 << 20);

    assertThat(passing.feed(rows).engine.firstWindow().liveKeys()).isLessThanOrEqualTo(110);
    assertThatThrownBy(() -> waiting.feed(rows))
        .isInstanceOf(TidemarkException.class)
        .hasMessageContaining("with 50,000 keys, pass the limit of 1 MiB");
  }

  private static long countOf(String reason, List<String> lines) {
    return lines.stream().filter(line -> line.startsWith(reason)).count();
  }

  private static StageSpec.Window perKey(StageSpec.Window window, long delay) {
    return new StageSpec.Window(
        window.name(),
        window.input(),
        window.key(),
        window.windows(),
        window.lateness(),
        window.aggregates(),
        WindowFiring.ON_WATERMARK.withPerKey(Duration.ofMillis(delay)));
  }

  private static Job jobOf(String windows, Delays delays) {
    StageSpec.Window window = window("w", "in", windows, delays.lateness(), "count,sum:v", "k");
    return job(List.of(input("in", delays.stream())), List.of(perKey(window, delays.perKey())));
  }

  /** Only SQL has cumulating windows, so the bound plan is changed to get them. */
  private static Plan planOf(Kind kind, Delays delays) {
    Plan plan = Plan.of(jobOf(kind.windows(), delays));
    WindowNode bound = (WindowNode) plan.node("w");
    Node window =
        new WindowNode(
            bound.id(),
            bound.input(),
            bound.key(),
            bound.keyNames(),
            bound.windows(),
            new WindowAlignment(0, kind.isCumulative()),
            bound.lateness(),
            bound.aggregates(),
            bound.boundsType(),
            bound.firing());
    List<Node> steps = List.of(window, plan.outputs().get(0));
    return new Plan(plan.inputs(), steps, false, plan.job(), plan.uses());
  }

  private static Kind kind(int number, Random dice) {
    int size = 1 + dice.nextInt(30);
    int slide = 1 + dice.nextInt(size);
    int period = slide * (1 + dice.nextInt(5));
    int gap = 1 + size / 2;
    return switch (number) {
      case 0 -> new Kind("tumbling:" + size + "ms", false, fixed(size, size), 1);
      case 1 -> new Kind("sliding:" + size + "ms/" + slide + "ms", false, fixed(size, slide), 1);
      case 2 -> new Kind("session:" + gap + "ms", false, sessions(gap), 1);
      case 3 ->
          new Kind("sliding:" + period + "ms/" + slide + "ms", true, cumulating(period, slide), 1);
      default -> new Kind("calendar:day@" + PARIS, false, days(), 3 * HOUR);
    };
  }

  static Shape fixed(long size, long slide) {
    return new Shape(
        time ->
            LongStream.rangeClosed(time - size + 1, time)
                .filter(start -> start % slide == 0)
                .mapToObj(start -> new Bounds(start, start + size))
                .toList(),
        false);
  }

  private static Shape cumulating(long period, long step) {
    return new Shape(
        time -> {
          long start = time - Math.floorMod(time, period);
          return LongStream.rangeClosed(time + 1, start + period)
              .filter(end -> end % step == 0)
              .mapToObj(end -> new Bounds(start, end))
              .toList();
        },
        false);
  }

  static Shape sessions(long gap) {
    return new Shape(time -> List.of(new Bounds(time, time + gap)), true);
  }

  private static Shape days() {
    return new Shape(
        time -> {
          LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(time), PARIS);
          return List.of(new Bounds(startOf(day), startOf(day.plusDays(1))));
        },
        false);
  }

  private static long startOf(LocalDate day) {
    return day.atStartOfDay(PARIS).toInstant().toEpochMilli();
  }

  private static Delays delays(Random dice, long unit) {
    return new Delays(
        unit * dice.nextInt(dice.nextBoolean() ? 60 : 600),
        unit * (dice.nextInt(3) == 0 ? 0 : dice.nextInt(30)),
        unit * (dice.nextBoolean() ? 0 : dice.nextInt(40)));
  }

  /** Each key lags by its own amount, which now and then changes, and has stragglers of its own. */
  static List<Row> rows(Random dice, long unit, int count) {
    long[] lags = new long[1 + dice.nextInt(dice.nextBoolean() ? 4 : 40)];
    double disorder = dice.nextBoolean() ? 2 : 15;
    List<Row> rows = new ArrayList<>();
    long now = -400;
    for (int i = 0; i < count; i++) {
      now += dice.nextInt(80) == 0 ? 200 : dice.nextInt(3);
      int key = dice.nextInt(lags.length);
      lags[key] = dice.nextInt(25) == 0 ? dice.nextInt(100) : lags[key];
      long time = now - lags[key] - (long) (dice.nextExponential() * disorder);
      String name = (key % 2 == 0 ? "k" : "a-longer-key-") + key;
      rows.add(new Row(unit * time, name, dice.nextInt(100)));
    }
    return rows;
  }
}
