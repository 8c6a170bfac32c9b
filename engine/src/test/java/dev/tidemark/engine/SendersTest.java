package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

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
  private final WatermarkStrategy listening = STRATEGY;

  /** Checkpoints hold these numbers, so they must stay as they are. */
  private void assertEachSenderWasSeen() {
    assertThat(seen).containsExactly(1L, 2L, Observation.NO_SENDER, 1L, Observation.NO_SENDER);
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
    EVENTS.forEach(pipeline::accept);
    pipeline.finish();

    assertEachSenderWasSeen();
    assertThat(keys).containsExactly("k0 2", "k1 3");
  }

  @Test
  void anInputWithSendersMixesWithOneWithout() {
    DataflowBuilder job = Dataflow.builder();
    Input<Event> named = job.input("named", Event::millis).watermarks(listening).senders(Event::host).open();
    Input<Event> plain = job.input("plain", Event::millis).watermarks(WatermarkStrategy.bounded(Duration.ZERO)).open();
    List<Event> sorted = new ArrayList<>();
    named.reorder("own order").union("both", plain).reorder("sorted").to(sorted::add);
    Dataflow running = job.start();
    EVENTS.forEach(named::accept);
    plain.accept(new Event(9, "b"));
    running.finish();

    assertEachSenderWasSeen();
    assertThat(sorted).startsWith(EVENTS.toArray(Event[]::new)).hasSize(6);
  }
}
