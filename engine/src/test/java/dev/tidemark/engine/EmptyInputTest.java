package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A live input that has had no event, beside one that has. */
class EmptyInputTest {
  private static final Duration IDLE = Duration.ofSeconds(10);

  private final ManualClock clock = new ManualClock(0);
  private final DataflowBuilder job = Dataflow.builder();
  private final List<Object> results = new ArrayList<>();
  private final Input<Long> left = input("left").open();

  private DataflowInputBuilder<Long> input(String name) {
    return job.input(name, (Long time) -> time)
        .watermarks(WatermarkStrategy.bounded(Duration.ZERO))
        .live(clock);
  }

  private JoinBuilder<Long, Long> join(Input<Long> right) {
    return left.join("join", right)
        .on(time -> "", time -> "")
        .between(Duration.ZERO, Duration.ofMillis(5));
  }

  private Dataflow leftJoin(Input<Long> right) {
    join(right).leftOuter((time, partner) -> time).to(results::add);
    return job.start();
  }

  private void pass(Dataflow running, Duration time) {
    clock.advance(time);
    running.tick();
  }

  @Test
  void aLeftJoinGoesOnOnceTheEmptyInputHasBeenIdleSinceTheJobsFirstEvent() {
    Input<Long> right = input("right").idleTimeout(IDLE).open();
    Dataflow running = leftJoin(right);
    pass(running, Duration.ofHours(1));
    left.accept(1L);
    left.accept(100L);
    pass(running, IDLE);
    assertThat(results).isEmpty();

    pass(running, Duration.ofMillis(1));
    assertThat(results).containsExactly(1L);

    right.accept(50L);
    right.accept(101L);
    left.accept(200L);
    left.accept(300L);
    pass(running, Duration.ofHours(1));
    assertThat(results).as("an input that has spoken holds again").containsExactly(1L, 100L);
    assertThat(running.ledger().late()).isEqualTo(1);
  }

  @Test
  void itIsWaitedForWhileItHasABacklog() {
    Input<Long> right = input("right").idleTimeout(IDLE).open();
    Dataflow running = leftJoin(right);
    left.accept(1L);
    left.accept(100L);
    clock.advance(Duration.ofHours(1));
    right.setBacklog("0", true);
    pass(running, Duration.ofHours(1));

    assertThat(results).isEmpty();
  }

  @Test
  void itIsWaitedForWithoutAnIdleTimeout() {
    Dataflow running = leftJoin(input("right").advanceWhenQuiet().open());
    left.accept(1L);
    left.accept(100L);
    pass(running, Duration.ofHours(1));

    assertThat(results).isEmpty();
    assertThat(running.stages().get(2).heldBy()).contains("right");
  }

  @Test
  void afterTheOtherInputsHaveEndedQuietAdvanceMovesItOn() {
    Dataflow running = leftJoin(input("right").idleTimeout(IDLE).advanceWhenQuiet().open());
    left.accept(1L);
    left.end();
    pass(running, Duration.ofMinutes(1));

    assertThat(results).containsExactly(1L);
  }

  @Test
  void anInnerJoinLetsGoOfItsRowsAndAUnionClosesItsWindows() {
    Input<Long> right = input("right").idleTimeout(IDLE).open();
    join(right).inner((time, partner) -> time).to(results::add);
    left.union("both", right)
        .window("counts", Windows.parse("tumbling:10ms"))
        .aggregate(Aggregate.count(), result -> results.add(result.value()));
    Dataflow running = job.start();
    List.of(1L, 2L, 100L).forEach(left);
    pass(running, Duration.ofMinutes(1));

    assertThat(results).containsExactly(2L);
    assertThat(running.stages().get(2).stateEntries()).isEqualTo(1);
  }
}
