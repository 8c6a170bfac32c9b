package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.Codec;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds runs over a range to a model that makes all windows of all events, and then picks. */
class BetweenTest {
  private record Event(int number, int input, long millis, String key) {}

  private record Window(long start, long end, String key, List<Event> events) {
    Event asEvent() {
      return new Event(0, 0, end - 1, key);
    }

    @Override
    public String toString() {
      return start + " " + end + " " + key + " " + events.size();
    }
  }

  private static final int SEEDS = 150;
  private static final List<String> KEYS = List.of("a", "b", "c");
  private static final Codec<Event> EVENTS =
      Codec.of(
          (event, out) -> {
            out.writeInt(event.number());
            out.writeInt(event.input());
            out.writeLong(event.millis());
            out.writeUTF(event.key());
          },
          in -> new Event(in.readInt(), in.readInt(), in.readLong(), in.readUTF()));

  @TempDir Path folder;
  private int runs;

  /** A range, and events that come in no order at all. */
  private final class Case {
    final Random dice;
    final long start;
    final long end;
    final List<Event> events;
    final List<String> results = new ArrayList<>();
    private final boolean isRestored;

    Case(int seed, int inputs) {
      dice = new Random(seed * 7919L);
      start = dice.nextInt(120) - 80L;
      end = start + 1 + dice.nextInt(120);
      events =
          IntStream.range(0, 90)
              .mapToObj(
                  number ->
                      new Event(
                          number,
                          dice.nextInt(inputs),
                          dice.nextInt(300) - 150,
                          KEYS.get(dice.nextInt(3))))
              .toList();
      isRestored = seed % 25 == 0;
    }

    Windows anyWindows() {
      int size = 1 + dice.nextInt(25);
      return switch (dice.nextInt(3)) {
        case 0 -> Windows.tumbling(Duration.ofMillis(size));
        case 1 ->
            Windows.sliding(Duration.ofMillis(size), Duration.ofMillis(1 + dice.nextInt(size)));
        default -> Windows.session(Duration.ofMillis(1 + size / 2));
      };
    }

    Input<Event> input(DataflowBuilder job, String name) {
      return job.input(name, Event::millis).codec(EVENTS).open();
    }

    EventStream<WindowResult<Long>> count(EventStream<Event> stream, String name, Windows windows) {
      return stream.window(name, windows).keyBy(Event::key).aggregate(Aggregate.count());
    }

    void note(WindowResult<Long> result) {
      results.add(
          "%d %d %s %d"
              .formatted(
                  result.start().toEpochMilli(),
                  result.end().toEpochMilli(),
                  result.key(),
                  result.value()));
    }

    /** Some cases get a new job, restored from a checkpoint, for every 30 events. */
    Ledger run(Function<DataflowBuilder, List<Input<Event>>> stages) {
      Path state = folder.resolve("state " + runs++);
      for (int next = 0; ; ) {
        DataflowBuilder builder =
            Dataflow.builder().between(Instant.ofEpochMilli(start), Instant.ofEpochMilli(end));
        List<Input<Event>> inputs = stages.apply(isRestored ? builder.checkpoints(state) : builder);
        try (Dataflow job = builder.start()) {
          int stop = isRestored ? next + 30 : events.size();
          events.subList(next, stop).forEach(event -> inputs.get(event.input()).accept(event));
          next = stop;
          if (next == events.size()) {
            Ledger ledger = job.finish();
            assertThat(ledger.late() + ledger.partial()).isZero();
            return ledger;
          }
          job.checkpoint("");
        }
      }
    }

    List<Window> inRange(List<Window> windows) {
      return windows.stream().filter(each -> each.start() >= start && each.end() <= end).toList();
    }

    void expect(List<Window> windows) {
      assertThat(results).isEqualTo(inRange(windows).stream().map(Window::toString).toList());
    }
  }

  private static List<Window> windowsOf(List<Event> events, Windows windows) {
    List<Window> all = new ArrayList<>();
    for (String key : KEYS) {
      List<Event> own =
          events.stream()
              .filter(event -> event.key().equals(key))
              .sorted(Comparator.comparingLong(Event::millis))
              .toList();
      all.addAll(
          windows instanceof Windows.Fixed fixed
              ? fixedWindowsOf(own, key, fixed.size().toMillis(), fixed.slide().toMillis())
              : sessionsOf(own, key, windows.span().toMillis()));
    }
    all.sort(Comparator.comparingLong(Window::end).thenComparingLong(Window::start));
    return all;
  }

  private static List<Window> fixedWindowsOf(List<Event> own, String key, long size, long slide) {
    return Stream.iterate(-300 / slide * slide, start -> start < 300, start -> start + slide)
        .map(
            start ->
                new Window(
                    start,
                    start + size,
                    key,
                    own.stream()
                        .filter(each -> each.millis() >= start && each.millis() < start + size)
                        .toList()))
        .filter(window -> !window.events().isEmpty())
        .toList();
  }

  private static List<Window> sessionsOf(List<Event> sorted, String key, long gap) {
    List<Window> sessions = new ArrayList<>();
    for (int first = 0, next = 1; first < sorted.size(); next++) {
      long end = sorted.get(next - 1).millis() + gap;
      if (next == sorted.size() || sorted.get(next).millis() > end) {
        sessions.add(new Window(sorted.get(first).millis(), end, key, sorted.subList(first, next)));
        first = next;
      }
    }
    return sessions;
  }

  private void forEachCase(int inputs, BiConsumer<Case, Windows> test) {
    int results = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Case each = new Case(seed, inputs);
      test.accept(each, each.anyWindows());
      results += each.results.size();
    }
    assertThat(results).isGreaterThan(SEEDS);
  }

  private static long eventsIn(List<Window> windows) {
    return windows.stream().flatMap(window -> window.events().stream()).distinct().count();
  }

  @Test
  void eventsOfNoWindowInTheRangeAreFiltered() {
    forEachCase(
        1,
        (each, windows) -> {
          Ledger ledger =
              each.run(
                  job -> {
                    Input<Event> input = each.input(job, "in");
                    each.count(input, "windows", windows).to(each::note);
                    return List.of(input);
                  });

          List<Window> all = windowsOf(each.events, windows);
          each.expect(all);
          assertThat(ledger.counted()).isEqualTo(eventsIn(each.inRange(all)));
          assertThat(ledger.filtered()).isEqualTo(each.events.size() - ledger.counted());
        });
  }

  @Test
  void aLaterWindowGetsEarlierOnesThatReachOutsideTheRange() {
    forEachCase(
        1,
        (each, first) -> {
          Windows second = each.anyWindows();
          each.run(
              job -> {
                Input<Event> input = each.input(job, "in");
                EventStream<Event> results =
                    each.count(input, "first", first)
                        .map(result -> new Event(0, 0, 0, result.key()));
                each.count(results, "second", second).to(each::note);
                return List.of(input);
              });

          List<Event> made = windowsOf(each.events, first).stream().map(Window::asEvent).toList();
          each.expect(windowsOf(made, second));
        });
  }

  @Test
  void aJoinFindsPartnersOutsideTheRange() {
    forEachCase(
        2,
        (each, windows) -> {
          long lower = each.dice.nextInt(40) - 30L;
          long upper = lower + each.dice.nextInt(30);
          each.run(
              job -> {
                Input<Event> left = each.input(job, "left");
                Input<Event> right = each.input(job, "right");
                EventStream<Event> pairs =
                    left.join("pairs", right)
                        .on(Event::key, Event::key)
                        .between(Duration.ofMillis(lower), Duration.ofMillis(upper))
                        .leftOuter((event, partner) -> event);
                each.count(pairs, "windows", windows).to(each::note);
                return List.of(left, right);
              });

          List<Event> pairs = new ArrayList<>();
          for (Event left : each.events.stream().filter(event -> event.input() == 0).toList()) {
            long partners =
                each.events.stream()
                    .filter(right -> right.input() == 1 && right.key().equals(left.key()))
                    .map(right -> right.millis() - left.millis())
                    .filter(distance -> lower <= distance && distance <= upper)
                    .count();
            Stream.generate(() -> left).limit(Math.max(1, partners)).forEach(pairs::add);
          }
          each.expect(windowsOf(pairs, windows));
        });
  }

  @Test
  void aChainOfTwinsFromOutsideTheRangeDecidesWhatIsADuplicate() {
    forEachCase(
        1,
        (each, windows) -> {
          long within = each.dice.nextInt(15);
          Ledger ledger =
              each.run(
                  job -> {
                    Input<Event> input = each.input(job, "in");
                    each.count(
                            input.deduplicate("once", Event::key, Duration.ofMillis(within)),
                            "windows",
                            windows)
                        .to(each::note);
                    return List.of(input);
                  });

          List<Event> passed = new ArrayList<>();
          for (Event event : each.events) {
            if (passed.stream()
                .noneMatch(
                    twin ->
                        twin.key().equals(event.key())
                            && Math.abs(twin.millis() - event.millis()) <= within)) {
              passed.add(event);
            }
          }
          List<Window> all = windowsOf(passed, windows);
          each.expect(all);
          assertThat(ledger.counted()).isEqualTo(eventsIn(each.inRange(all)));
        });
  }

  @Test
  void stateDoesNotGrowWithTheInput() {
    DataflowBuilder builder =
        Dataflow.builder().between(Instant.ofEpochMilli(150_000), Instant.ofEpochMilli(150_100));
    Input<Long> input = builder.<Long>input("in", time -> time).open();
    List<WindowResult<Long>> results = new ArrayList<>();
    input
        .deduplicate("once", String::valueOf, Duration.ZERO)
        .window("windows", Windows.session(Duration.ofMillis(1)))
        .keyBy(String::valueOf)
        .aggregate(Aggregate.count())
        .to(results::add);
    Dataflow job = builder.start();
    for (long time = 0; time < 300_000; time++) {
      input.accept(time);
    }

    assertThat(job.stages().stream().map(stage -> stage.stateEntries()))
        .containsExactly(0L, 200_102L, 102L);
    assertThat(job.finish().counted()).isEqualTo(100);
    assertThat(results).hasSize(100);
  }

  @Test
  void aPipelineNeedsNoStrategy() {
    List<Long> counts = new ArrayList<>();
    Pipeline<Long> pipeline =
        Pipeline.<Long>builder(time -> time)
            .window(Windows.tumbling(Duration.ofMillis(10)))
            .between(Instant.ofEpochMilli(5), Instant.ofEpochMilli(25))
            .aggregate(Aggregate.count(), result -> counts.add(result.value()));
    List.of(12L, 900L, 7L, 19L, 22L).forEach(pipeline);

    assertThat(pipeline.finish().filtered()).isEqualTo(3);
    assertThat(counts).containsExactly(2L);
  }

  @Test
  void aRangeMustComeBeforeTheInputsAndRunForwards() {
    DataflowBuilder job = Dataflow.builder();
    assertThatThrownBy(() -> job.between(Instant.EPOCH, Instant.EPOCH))
        .hasMessageContaining("give the earlier time first");
    DataflowInputBuilder<Long> unused = job.input("in", time -> time);
    assertThatThrownBy(() -> job.between(Instant.MIN, Instant.MAX))
        .hasMessageContaining("call between before input");
  }
}
