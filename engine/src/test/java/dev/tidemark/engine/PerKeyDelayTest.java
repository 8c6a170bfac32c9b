package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PerKeyDelayTest {
  private record Reading(String device, long millis) {}

  private final DataflowBuilder job = Dataflow.builder();
  private final Input<Reading> readings =
      job.input("readings", Reading::millis)
          .watermarks(WatermarkStrategy.bounded(Duration.ofHours(1)))
          .open();

  private WindowBuilder<Reading> seconds() {
    return readings
        .window("seconds", Windows.tumbling(Duration.ofSeconds(1)))
        .keyBy(Reading::device)
        .perKeyDelay(Duration.ZERO);
  }

  @Test
  void aResultLeavesWithTheEventThatMakesItDue() {
    List<String> results = new ArrayList<>();
    seconds().aggregate(Aggregate.count(), result -> results.add(result.key() + result.value()));
    try (Dataflow running = job.start()) {
      readings.accept(new Reading("a", 60_000));
      readings.accept(new Reading("b", 0));
      readings.accept(new Reading("b", 999));
      assertThat(results).isEmpty();

      readings.accept(new Reading("b", 1000));
      assertThat(results).containsExactly("b2");

      readings.accept(new Reading("b", 999));
      assertThat(running.finish().late()).isEqualTo(1);
      assertThat(results).containsExactly("b2", "b1", "a1");
    }
  }

  @Test
  void aWindowOverSuchResultsMayNotHaveOne() {
    WindowBuilder<WindowResult<Long>> minutes =
        seconds()
            .aggregate(Aggregate.count())
            .window("minutes", Windows.tumbling(Duration.ofMinutes(1)))
            .perKeyDelay(Duration.ZERO);

    assertThatThrownBy(() -> minutes.aggregate(Aggregate.count()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("'minutes'", "out of order");
  }
}
