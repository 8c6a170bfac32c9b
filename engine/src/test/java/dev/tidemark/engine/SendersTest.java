package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.WatermarkPolicy;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the Java API tells a strategy who sent each event. */
class SendersTest {
  private record Event(long millis, @Nullable String host) {}

  private static final List<Event> EVENTS =
      List.of(
          new Event(1, "a"),
          new Event(2, "a host with a long name"),
          new Event(3, null),
          new Event(4, "a"),
          new Event(5, ""));

  private final List<Long> seen = new ArrayList<>();
  private final WatermarkStrategy listening =
      WatermarkStrategy.custom(
          "listening",
          () ->
              event -> {
                seen.add(event.sender());
                return WatermarkPolicy.NO_PROPOSAL;
              });

  /** Checkpoints hold these numbers, so they must stay as they are. */
  private void assertEachSenderWasSeen() {
    long a = 5490455668232836701L;
    assertThat(seen)
        .containsExactly(a, -4076542963474217663L, Observation.NO_SENDER, a, Observation.NO_SENDER);
  }

  @Test
  void aPipelinesStrategyHearsOfEachSender() {
    List<String> keys = new ArrayList<>();
    Pipeline<Event> pipeline =
        Pipeline.builder(Event::millis)
            .watermarks(listening)
            .senders(Event::host)
            .keyBy(event -> "k" + event.millis() % 2)
            .window(Windows.tumbling(Duration.ofSeconds(1)))
            .aggregate(Aggregate.count(), result -> keys.add(result.key() + " " + result.value()));
    EVENTS.forEach(pipeline);
    pipeline.finish();

    assertEachSenderWasSeen();
    assertThat(keys).containsExactly("k0 2", "k1 3");
  }

  @Test
  void anInputWithSendersMixesWithOneWithout() {
    DataflowBuilder job = Dataflow.builder();
    Input<Event> named =
        job.input("named", Event::millis).watermarks(listening).senders(Event::host).open();
    Input<Event> plain =
        job.input("plain", Event::millis)
            .watermarks(WatermarkStrategy.bounded(Duration.ZERO))
            .open();
    List<Event> sorted = new ArrayList<>();
    named.reorder("own order").union("both", plain).reorder("sorted").to(sorted::add);
    Dataflow running = job.start();
    EVENTS.forEach(named);
    plain.accept(new Event(9, "b"));
    running.finish();

    assertEachSenderWasSeen();
    assertThat(sorted).startsWith(EVENTS.toArray(Event[]::new)).hasSize(6);
  }

  @Test
  void aBudgetWithSendersGivesTheSameResultsThroughRestores(@TempDir Path folder) {
    Random dice = new Random(1);
    List<Event> events =
        IntStream.range(0, 6000)
            .mapToObj(
                row -> {
                  int host = dice.nextInt(6);
                  return new Event(10L * row - 300L * host - dice.nextInt(40), "host " + host);
                })
            .toList();

    assertThat(resultsOf(events, 750, folder.resolve("restored")))
        .isEqualTo(resultsOf(events, events.size(), folder.resolve("whole")))
        .hasSizeGreaterThan(500);
  }

  /** Each result with the number of events that had been read when it came. */
  private static List<String> resultsOf(List<Event> events, int eventsPerRun, Path state) {
    List<String> results = new ArrayList<>();
    int[] read = {0};
    while (read[0] < events.size()) {
      DataflowBuilder builder = Dataflow.builder().checkpoints(state);
      Input<Event> input =
          builder
              .input("in", Event::millis)
              .watermarks(WatermarkStrategy.budget(0.01))
              .senders(Event::host)
              .open();
      input
          .window("counts", Windows.tumbling(Duration.ofMillis(50)))
          .aggregate(Aggregate.count())
          .to(result -> results.add(read[0] + " " + result.end() + " " + result.value()));
      try (Dataflow job = builder.start()) {
        for (int i = 0; i < eventsPerRun; i++) {
          input.accept(events.get(read[0]++));
        }
        job.checkpoint("");
      }
    }
    return results;
  }
}
