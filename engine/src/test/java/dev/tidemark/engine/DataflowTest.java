package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Aggregator;
import dev.tidemark.job.Codec;
import dev.tidemark.job.KeyedProcessor;
import dev.tidemark.job.Windows;
import java.io.DataInput;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataflowTest {
  private record Event(int input, long millis, String key, double amount) {}

  private static final Codec<Event> EVENTS =
      Codec.of(
          (event, out) -> {
            out.writeInt(event.input());
            out.writeLong(event.millis());
            out.writeUTF(event.key());
            out.writeDouble(event.amount());
          },
          in -> new Event(in.readInt(), in.readLong(), in.readUTF(), in.readDouble()));
  private static final Codec<Long> LONGS =
      Codec.of((value, out) -> out.writeLong(value), DataInput::readLong);

  private final List<String> lines = new ArrayList<>();
  @TempDir Path folder;

  private Input<Event> input(DataflowBuilder job, String name, long delay) {
    return job.input(name, Event::millis)
        .watermarks(WatermarkStrategy.bounded(Duration.ofMillis(delay)))
        .codec(EVENTS)
        .onSetAside(
            aside ->
                lines.add(
                    aside.reason().label()
                        + " "
                        + aside.event().millis()
                        + " at "
                        + aside.stage().orElse("")))
        .open();
  }

  /** Says when a key has been silent for 10 ms. It needs its events in order. */
  private static final class Silence implements KeyedProcessor<Event, Long, String> {
    @Override
    public void onEvent(Event event, Context<Long, String> context) {
      context.state().ifPresent(due -> context.cancelTimer(Instant.ofEpochMilli(due)));
      if (context.state().filter(due -> due <= event.millis()).isPresent()) {
        context.emit(context.key() + " silent at " + context.state().get());
      }
      context.setState(event.millis() + 10);
      context.setTimer(context.time().plusMillis(10));
    }

    @Override
    public void onTimer(Context<Long, String> context) {
      context.emit(context.key() + " silent at " + context.time().toEpochMilli());
      context.clearState();
    }
  }

  private static List<Event> events(long seed, int inputs) {
    Random dice = new Random(seed);
    return IntStream.range(0, 60)
        .mapToObj(
            i ->
                new Event(
                    dice.nextInt(inputs),
                    2L * i - (long) (dice.nextExponential() * 6),
                    "k" + dice.nextInt(4),
                    dice.nextInt(9)))
        .toList();
  }

  /** Runs the job straight, and with a new process for each event. Both must give the same. */
  private List<String> bothWays(
      Function<DataflowBuilder, List<Input<Event>>> job, List<Event> events) {
    DataflowBuilder builder = Dataflow.builder();
    List<Input<Event>> inputs = job.apply(builder);
    Dataflow straight = builder.start();
    events.forEach(event -> inputs.get(event.input()).accept(event));
    lines.add(straight.finish().toString());
    List<String> expected = List.copyOf(lines);
    lines.clear();
    for (int run = 0; run <= events.size(); run++) {
      builder = Dataflow.builder().checkpoints(folder);
      List<Input<Event>> restored = job.apply(builder);
      try (Dataflow running = builder.start()) {
        int next = running.resumedFrom().map(Integer::parseInt).orElse(0);
        if (next == events.size()) {
          lines.add(running.finish().toString());
        } else {
          restored.get(events.get(next).input()).accept(events.get(next));
          running.checkpoint(Integer.toString(next + 1));
        }
      }
    }
    assertThat(lines).isEqualTo(expected);
    return expected;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void timersFindEachSilenceThatAScanFinds(int seed) {
    List<Event> events = events(seed, 1);
    List<String> expected = new ArrayList<>();
    List<Event> onTime = new ArrayList<>();
    long watermark = Long.MIN_VALUE;
    for (Event event : events) {
      if (event.millis() >= watermark) {
        onTime.add(event);
      }
      watermark = Math.max(watermark, event.millis() - 8);
    }
    for (Event event : onTime) {
      if (onTime.stream()
          .noneMatch(
              next ->
                  next.key().equals(event.key())
                      && next.millis() > event.millis()
                      && next.millis() < event.millis() + 10)) {
        expected.add(event.key() + " silent at " + (event.millis() + 10));
      }
    }

    List<String> emitted =
        bothWays(
            job -> {
              Input<Event> input = input(job, "in", 8);
              input
                  .reorder("in order")
                  .process("silence", Event::key, new Silence(), LONGS)
                  .to(lines::add);
              return List.of(input);
            },
            events);

    assertThat(emitted)
        .filteredOn(line -> line.contains("silent"))
        .containsExactlyInAnyOrderElementsOf(new HashSet<>(expected));
  }

  @Test
  void everyKindOfStageGoesThroughCheckpoints() {
    Aggregator<Event, Long, Long> latest =
        new Aggregator<>() {
          @Override
          public Long create() {
            return Long.MIN_VALUE;
          }

          @Override
          public Long add(Long held, Event event) {
            return Math.max(held, event.millis());
          }

          @Override
          public Long merge(Long into, Long from) {
            return Math.max(into, from);
          }

          @Override
          public Long result(Long held) {
            return held;
          }
        };
    List<String> emitted =
        bothWays(
            job -> {
              List<Input<Event>> in =
                  List.of(input(job, "web", 5), input(job, "shop", 9), input(job, "payments", 7));
              in.get(0)
                  .union("orders", in.get(1))
                  .filter("priced", order -> order.amount() > 0)
                  .deduplicate("once", Event::key, Duration.ofMillis(3))
                  .join("paid", in.get(2))
                  .on(Event::key, Event::key)
                  .between(Duration.ofMillis(-2), Duration.ofMillis(12))
                  .leftOuter((order, payment) -> payment.orElse(order))
                  .window("tens", Windows.parse("tumbling:10ms"))
                  .keyBy(Event::key)
                  .allowedLateness(Duration.ofMillis(4))
                  .aggregate(Aggregate.of(latest, LONGS))
                  .window("fifties", Windows.parse("tumbling:50ms"))
                  .aggregate(
                      Aggregate.max(WindowResult::value), result -> lines.add(result.toString()));
              return in;
            },
            events(11, 3));

    assertThat(emitted)
        .anyMatch(line -> line.startsWith("["))
        .last()
        .asString()
        .contains("read 60", "duplicate", "filtered");
  }

  @Test
  void anInputThatEndsHoldsNothingBack() {
    DataflowBuilder job = Dataflow.builder();
    Input<Event> left = input(job, "left", 0);
    Input<Event> right = input(job, "right", 0);
    left.join("j", right)
        .on(Event::key, Event::key)
        .between(Duration.ZERO, Duration.ZERO)
        .leftOuter((first, second) -> first.key() + " " + second.isPresent())
        .to(lines::add);
    Dataflow running = job.start();
    left.accept(new Event(0, 1, "a", 0));
    left.accept(new Event(0, 9, "b", 0));
    assertThat(running.stages().get(2).heldBy()).contains("right");
    assertThat(lines).isEmpty();

    right.end();
    left.accept(new Event(0, 2, "c", 0));
    assertThat(lines).containsExactly("a false", "late 2 at j");
    assertThatThrownBy(() -> right.accept(new Event(1, 9, "b", 0)))
        .hasMessageContaining("'right' has ended");
  }

  @Test
  void aTimerThatSetsItsSuccessorStopsAtTheEnd() {
    DataflowBuilder job = Dataflow.builder();
    Input<Event> input = input(job, "in", 0);
    input
        .process(
            "ticks",
            Event::key,
            new KeyedProcessor<Event, Boolean, Long>() {
              @Override
              public void onEvent(Event event, Context<Boolean, Long> context) {
                context.setTimer(Instant.ofEpochMilli(10));
              }

              @Override
              public void onTimer(Context<Boolean, Long> context) {
                context.emit(context.time().toEpochMilli());
                context.setTimer(context.time().plusMillis(10));
              }
            })
        .to(tick -> lines.add("tick " + tick));
    Dataflow running = job.start();
    input.accept(new Event(0, 1, "", 0));
    input.accept(new Event(0, 25, "", 0));
    running.finish();

    assertThat(lines).containsExactly("tick 10", "tick 20", "tick 30");
  }

  @Test
  void aValueThatAWindowCannotReadIsSetAside() {
    DataflowBuilder job = Dataflow.builder();
    Input<Event> input = input(job, "in", 0);
    input
        .window("w", Windows.parse("tumbling:1s"))
        .aggregate(Aggregate.sum(Event::amount), result -> {});
    Dataflow running = job.start();
    input.accept(new Event(0, 1, "", Double.NaN));

    assertThat(lines).containsExactly("malformed 1 at w");
    assertThat(running.finish().malformed()).isEqualTo(1);
  }

  @Test
  void mistakesAreRefusedBeforeTheJobStarts() {
    DataflowBuilder job = Dataflow.builder().checkpoints(folder);
    Input<Event> input = input(job, "in", 0);
    assertThatThrownBy(() -> input.reorder("in")).hasMessageContaining("its own name");
    assertThatThrownBy(() -> input.accept(new Event(0, 0, "", 0)))
        .hasMessageContaining("has not started");
    assertThatThrownBy(() -> input.union("u", input(Dataflow.builder(), "other", 0)))
        .hasMessageContaining("different jobs");
    EventStream<String> keys = input.map(Event::key).reorder("o");
    assertThatThrownBy(job::start).hasMessageContaining("nothing reads 'o'");
    keys.to(lines::add);
    assertThatThrownBy(job::start)
        .hasMessageContaining("stage 'o' keeps the events of 'in'; give that stream a codec");
    assertThat(folder).isEmptyDirectory();
  }
}
