package dev.tidemark.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private final Simulation simulation =
      new Simulation(
          new Trace(
              LongStream.of(100, 200, 150, 300, 0, 400, 500, 600, 700, 800)
                  .mapToObj(time -> new Trace.Event(time, 0, 0))
                  .toList(),
              false),
          1,
          0.1);

  @Test
  void theBestFixedDelayGivesUpOnlyTheLatestEvent() {
    WatermarkStrategy best = simulation.bestFixedDelay(10);

    assertThat(best).hasToString("bounded:50ms");
    assertThat(simulation.run(best)).isEqualTo(new Simulation.Score(0.1, 50));
  }

  @Test
  void knowingTheFutureWaitsOnlyWhereItMust() {
    assertThat(simulation.clairvoyant()).isEqualTo(new Simulation.Score(0.1, 5));
  }
}
