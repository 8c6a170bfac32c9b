package dev.tidemark.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The generator against a model that scans every partition at every step. */
class GeneratorModelTest {
  private static final long DELAY = 20;
  private static final long IDLE = 40;

  private static final class ModelPartition {
    long watermark = Long.MIN_VALUE;
    long silence;
    boolean paused;
    boolean idle;
  }

  private final Map<Integer, ModelPartition> model = new HashMap<>();
  private long expected = Long.MIN_VALUE;
  private boolean started;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesAfterEveryStep(int seed) {
    Random dice = new Random(seed);
    int[] ids = dice.ints(1 + dice.nextInt(40)).toArray();
    ManualClock clock = new ManualClock();
    WatermarkGenerator generator =
        BoundedOutOfOrdernessWatermark.builder(Duration.ofMillis(DELAY))
            .idleTimeout(Duration.ofMillis(IDLE))
            .clock(clock)
            .build();

    for (int step = 0; step < 1000; step++) {
      int elapsed = dice.nextInt(40) == 0 ? 60 : dice.nextInt(3);
      clock.advance(Duration.ofMillis(elapsed));
      pass(elapsed);
      act(
          generator,
          dice.nextInt(20),
          ids[dice.nextInt(ids.length)],
          clock.millis() - dice.nextInt(50));
      merge();

      assertThat(generator.idlePartitions())
          .containsExactlyElementsOf(
              model.keySet().stream().filter(id -> model.get(id).idle).sorted().toList());
      assertThat(generator.currentWatermark().timestamp()).isEqualTo(expected);
    }
  }

  private void pass(int elapsed) {
    for (ModelPartition partition : model.values()) {
      if (started && !partition.paused && elapsed > 0) {
        partition.silence += elapsed;
        partition.idle = partition.silence > IDLE;
      }
    }
    merge();
  }

  private void act(WatermarkGenerator generator, int action, int id, long time) {
    ModelPartition partition = model.get(id);
    if (partition == null && action == 0) {
      generator.addPartition(id);
      model.put(id, new ModelPartition());
    } else if (partition != null && action == 1) {
      generator.removePartition(id);
      model.remove(id);
    } else if (partition != null && action == 2) {
      generator.pausePartition(id);
      partition.paused = true;
      partition.idle = false;
    } else if (partition != null && action < 9) {
      generator.resumePartition(id);
      partition.paused = false;
    } else {
      generator.onEvent(time, id);
      started = true;
      partition = model.computeIfAbsent(id, unused -> new ModelPartition());
      partition.watermark = Math.max(partition.watermark, time - DELAY);
      partition.silence = 0;
      partition.idle = false;
    }
  }

  private void merge() {
    long highest = model.values().stream().mapToLong(p -> p.watermark).max().orElse(Long.MIN_VALUE);
    long lowestActive =
        model.values().stream()
            .filter(p -> !p.idle)
            .mapToLong(p -> p.watermark)
            .min()
            .orElse(highest);
    expected = Math.max(expected, lowestActive);
  }
}
