package dev.tidemark.engine.internal;

import static dev.tidemark.engine.internal.Jobs.event;
import static dev.tidemark.engine.internal.Jobs.events;
import static dev.tidemark.engine.internal.Jobs.filter;
import static dev.tidemark.engine.internal.Jobs.input;
import static dev.tidemark.engine.internal.Jobs.job;
import static dev.tidemark.engine.internal.Jobs.join;
import static dev.tidemark.engine.internal.Jobs.window;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.GraphRun.Event;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.rules.JoinRule;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each kind of stage against a model that keeps every row and needs no watermark to forget one.
 * Every case also runs with a snapshot and a restore after each row.
 */
class StageModelTest {
  private static final int ROWS = 150;

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  /** Whether each event is below the minimum of the inputs' watermarks when it comes. */
  private static Predicate<Event> behind(List<Event> events, long... delays) {
    Set<Event> behind = new HashSet<>();
    long[] watermarks = new long[delays.length];
    Arrays.fill(watermarks, Long.MIN_VALUE);
    for (Event event : events) {
      if (event.time() < Arrays.stream(watermarks).min().orElseThrow()) {
        behind.add(event);
      }
      watermarks[event.input()] =
          Math.max(watermarks[event.input()], event.time() - delays[event.input()]);
    }
    return behind::contains;
  }

  private static List<String> lateLines(List<Event> events, Predicate<Event> isLate) {
    return events.stream().filter(isLate).map(event -> "late " + event.id()).toList();
  }

  /** Each left event that is on time with its partners, or with null if it has none and is kept. */
  private static List<Event[]> pairs(List<Event> onTime, JoinRule rule) {
    List<Event[]> pairs = new ArrayList<>();
    for (Event left : onTime) {
      int before = pairs.size();
      for (Event right : onTime) {
        long gap = right.time() - left.time();
        if (left.input() == 0
            && right.input() == 1
            && left.k().equals(right.k())
            && gap >= rule.lowerMillis()
            && gap <= rule.upperMillis()) {
          pairs.add(new Event[] {left, right});
        }
      }
      if (left.input() == 0 && pairs.size() == before && rule.keepsUnmatchedLeft()) {
        pairs.add(new Event[] {left, null});
      }
    }
    return pairs;
  }

  private static StageSpec.Join anyJoin(Random dice) {
    long lower = dice.nextInt(40) - 25L;
    return join("l", "r", lower, lower + dice.nextInt(20), dice.nextBoolean());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void joinsPairExactlyTheRowsThatAreOnTime(int seed) {
    Random dice = new Random(seed * 7919L);
    long[] delays = {dice.nextInt(25), dice.nextInt(8) == 0 ? 5000 : dice.nextInt(25)};
    StageSpec.Join join = anyJoin(dice);
    List<Event> events = events(dice, 2, ROWS);
    Predicate<Event> isLate = behind(events, delays);
    List<String> expected = new ArrayList<>(lateLines(events, isLate));
    for (Event[] pair : pairs(events.stream().filter(isLate.negate()).toList(), join.rule())) {
      expected.add(
          pair[0].time()
              + " "
              + (pair[1] == null ? "" : pair[1].id())
              + "|"
              + pair[0].k()
              + "|"
              + pair[0].id());
    }

    Job job =
        job(
            List.of(input("l", delays[0]), input("r", delays[1])),
            List.of(join),
            "r.id",
            "k",
            "l.id");
    assertThat(GraphRun.bothWays(job, events)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingIsLostAlongAChainOfAJoinAndTwoWindows(int seed) {
    Random dice = new Random(seed * 104729L);
    long[] delays = {dice.nextInt(25), dice.nextInt(25)};
    StageSpec.Join join = anyJoin(dice);
    List<Event> events = events(dice, 2, ROWS);
    Predicate<Event> isLate = behind(events, delays);
    Map<Long, BigDecimal[]> totals = new TreeMap<>();
    for (Event[] pair : pairs(events.stream().filter(isLate.negate()).toList(), join.rule())) {
      BigDecimal[] total =
          totals.computeIfAbsent(
              Math.floorDiv(pair[0].time(), 12) * 12,
              start -> new BigDecimal[] {BigDecimal.ZERO, null});
      total[0] = total[0].add(BigDecimal.ONE);
      if (pair[1] != null && pair[1].v() != null) {
        total[1] = total[1] == null ? pair[1].v() : total[1].add(pair[1].v());
      }
    }
    List<String> expected = new ArrayList<>(lateLines(events, isLate));
    totals.forEach(
        (start, total) ->
            expected.add(
                "insert ["
                    + start
                    + ","
                    + (start + 12)
                    + ") "
                    + total[0]
                    + " "
                    + (total[1] == null ? "-" : total[1].stripTrailingZeros().toPlainString())));

    Job job =
        job(
            List.of(input("l", delays[0]), input("r", delays[1])),
            List.of(
                join,
                window("small", "j", "tumbling:4ms", dice.nextInt(2) * 9L, "count,sum:r.v", "k"),
                window("large", "small", "tumbling:12ms", 0, "sum:count,sum:sum_r.v")));
    assertThat(GraphRun.bothWays(job, events)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void dedupKeepsOneOfEachRunOfTwins(int seed) {
    Random dice = new Random(seed * 31L);
    long delay = dice.nextInt(25);
    long within = (long) dice.nextInt(3) * dice.nextInt(10);
    List<Event> events = new ArrayList<>(events(dice, 1, ROWS));
    events.replaceAll(
        event -> dice.nextInt(5) == 0 ? Jobs.event(0, event.id(), event.time(), "") : event);
    List<Event> kept = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    long watermark = Long.MIN_VALUE;
    for (Event event : events) {
      long now = watermark;
      boolean hasTwin =
          kept.stream()
              .anyMatch(
                  other ->
                      !event.k().isEmpty()
                          && other.k().equals(event.k())
                          && Math.abs(other.time() - event.time()) <= within
                          && (event.time() >= now || other.time() + within >= now));
      if (!hasTwin && event.time() < watermark) {
        expected.add("late " + event.id());
      } else if (!hasTwin) {
        kept.add(event);
        expected.add(event.time() + " " + event.id());
      }
      watermark = Math.max(watermark, event.time() - delay);
    }

    Job job =
        job(
            List.of(input("in", delay)),
            List.of(new StageSpec.Dedup("d", "in", List.of("k"), Duration.ofMillis(within))),
            "id");
    assertThat(GraphRun.bothWays(job, events)).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFilteredUnionIsReorderedStably(int seed) {
    Random dice = new Random(seed * 613L);
    long[] delays = {dice.nextInt(25), dice.nextInt(25), dice.nextInt(25)};
    List<Event> events = events(dice, 3, ROWS);
    Predicate<Event> passes =
        event ->
            event.input() != 1 || (event.v() != null && event.v().compareTo(BigDecimal.TEN) >= 0);
    Predicate<Event> isLate = behind(events, delays).and(passes);

    Job job =
        job(
            List.of(input("a", delays[0]), input("b", delays[1]), input("c", delays[2])),
            List.of(
                filter("f", "b", "v >= 10"),
                new StageSpec.Union("u", List.of("a", "f", "c")),
                new StageSpec.Reorder("o", "u")),
            "id");
    List<String> lines = GraphRun.bothWays(job, events);

    assertThat(lines)
        .filteredOn(line -> line.startsWith("late"))
        .isEqualTo(lateLines(events, isLate));
    assertThat(lines)
        .filteredOn(line -> !line.startsWith("late"))
        .isEqualTo(
            events.stream()
                .filter(passes.and(isLate.negate()))
                .sorted(Comparator.comparingLong(Event::time))
                .map(event -> event.time() + " " + event.id())
                .toList());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aWindowThatFeedsAnotherStagePassesOnItsFinalResults(int seed) {
    Random dice = new Random(seed * 997L);
    String windows = List.of("tumbling:9ms", "sliding:12ms/5ms", "session:4ms").get(seed % 3);
    List<InputSpec> input = List.of(input("in", dice.nextInt(10)));
    StageSpec.Window window = window("w", "in", windows, dice.nextInt(30), "count,sum:v", "k");
    List<Event> events = events(dice, 1, ROWS);
    // Closed sessions may recur with the same bounds, so results are a list and not a map.
    List<String> standing = new ArrayList<>();
    for (String line : GraphRun.bothWays(job(input, List.of(window)), events)) {
      String rest = line.substring(line.indexOf(' '));
      if (line.startsWith("update") || line.startsWith("retract")) {
        String bounds = "insert" + rest.substring(0, rest.indexOf(' ', 1) + 1);
        standing.remove(
            standing.stream()
                .filter(earlier -> earlier.startsWith(bounds))
                .reduce((a, b) -> b)
                .orElseThrow());
      }
      if (!line.startsWith("retract")) {
        standing.add(line.replace("update", "insert"));
      }
    }

    Job feeding =
        new Job(
            input,
            List.of(window, filter("none", "w", "count < 0")),
            List.of(new OutputSpec("w", List.of()), new OutputSpec("none", List.of("k"))),
            false);
    assertThat(GraphRun.bothWays(feeding, events)).containsExactlyInAnyOrderElementsOf(standing);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyStrategyGuardAndAggregateSurvivesARestartAfterEachRow(int seed) {
    Random dice = new Random(seed * 271L);
    String strategy =
        List.of(
                "bounded:9ms",
                "budget:5%",
                "percentile:90",
                "every:7",
                "max(boundary:20ms,budget:2%)")
            .get(seed % 5);
    String windows =
        List.of(
                "tumbling:9ms",
                "sliding:12ms/5ms",
                "session:4ms",
                "calendar:day@Europe/Paris",
                "sliding:21ms/7ms+3ms@Europe/Paris")
            .get(seed % 4);
    WatermarkSettings settings =
        new WatermarkSettings(
            WatermarkStrategy.parse(strategy),
            dice.nextBoolean() ? List.of("p2", "silent") : List.of(),
            Duration.ofMillis(5 + dice.nextInt(40)),
            dice.nextBoolean() ? Duration.ofMillis(60) : null,
            dice.nextBoolean());
    List<Event> events =
        events(dice, 1, 2 * ROWS).stream()
            .map(
                e ->
                    new Event(
                        0,
                        e.id(),
                        e.time() + (dice.nextInt(50) == 0 ? 9000 : 0),
                        e.arrival(),
                        e.k(),
                        "p" + dice.nextInt(3),
                        e.v()))
            .toList();
    Job job =
        job(
            List.of(
                new InputSpec(
                    "in", settings, dice.nextBoolean() ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME)),
            List.of(
                window(
                    "w",
                    "in",
                    windows,
                    dice.nextInt(2) * 15L,
                    "count,sum:v,min:v,max:v,avg:v,distinct:id,p75:v",
                    "k")));

    assertThat(GraphRun.bothWays(job, events)).anyMatch(line -> line.startsWith("insert"));
  }
}
