package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Codec;
import dev.tidemark.job.KeyedProcessor;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.Windows;
import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each sample was taken after {@link #STOP} events of the job below, which must not change. */
class StoredCheckpointTest {
  private static final int STOP = 150;

  private record Event(int input, long millis, String key, long amount) {}

  private static final Codec<Event> EVENTS =
      Codec.of(
          (event, out) -> {
            out.writeInt(event.input());
            out.writeLong(event.millis());
            out.writeUTF(event.key());
            out.writeLong(event.amount());
          },
          in -> new Event(in.readInt(), in.readLong(), in.readUTF(), in.readLong()));
  private static final Codec<Long> LONGS =
      Codec.of((value, out) -> out.writeLong(value), DataInput::readLong);

  private final List<Event> events = events();
  private final List<String> lines = new ArrayList<>();
  private List<Input<Event>> inputs = List.of();
  private long delayMillis = 8;
  @TempDir Path folder;

  private static List<Event> events() {
    Random dice = new Random(1);
    return IntStream.range(0, 2 * STOP)
        .mapToObj(
            i ->
                new Event(
                    dice.nextInt(3), i - dice.nextInt(14), "k" + dice.nextInt(4), dice.nextInt(9)))
        .toList();
  }

  /** Emits each key's running total a little after each of its events. */
  private static final class Totals implements KeyedProcessor<Event, Long, String> {
    @Override
    public void onEvent(Event event, Context<Long, String> context) {
      context.setState(context.state().orElse(0L) + event.amount());
      context.setTimer(context.time().plusMillis(10));
    }

    @Override
    public void onTimer(Context<Long, String> context) {
      context.emit(context.key() + " has " + context.state().orElseThrow());
    }
  }

  private Dataflow start(DataflowBuilder job, String window) {
    inputs = List.of(input(job, "web"), input(job, "shop"), input(job, "payments"));
    EventStream<Event> orders =
        inputs
            .get(0)
            .union("orders", inputs.get(1))
            .filter("priced", order -> order.amount() > 0)
            .deduplicate("once", Event::key, Duration.ofMillis(2))
            .reorder("sorted");
    orders.process("totals", Event::key, new Totals(), LONGS).map(String::strip).to(lines::add);
    orders
        .join("paid", inputs.get(2))
        .on(Event::key, Event::key)
        .between(Duration.ofMillis(-2), Duration.ofMillis(12))
        .leftOuter((order, payment) -> payment.orElse(order))
        .window("short", Windows.parse(window))
        .keyBy(Event::key)
        .allowedLateness(Duration.ofMillis(4))
        .aggregate(Aggregate.sum(Event::amount))
        .window("long", Windows.parse("tumbling:100ms"))
        .aggregate(Aggregate.count(), result -> lines.add(result.toString()));
    return job.start();
  }

  private Input<Event> input(DataflowBuilder job, String name) {
    return job.input(name, Event::millis)
        .watermarks(WatermarkStrategy.bounded(Duration.ofMillis(delayMillis)))
        .maxFuture(Duration.ofMinutes(1))
        .codec(EVENTS)
        .onSetAside(aside -> lines.add(aside.reason().label() + " " + aside.event()))
        .open();
  }

  private void feed(List<Event> some) {
    some.forEach(event -> inputs.get(event.input()).accept(event));
  }

  private List<String> linesAfterTheStop(Dataflow job) {
    lines.clear();
    feed(events.subList(STOP, events.size()));
    lines.add(job.finish().toString());
    job.stages()
        .forEach(stage -> lines.add(stage.name() + " " + stage.received() + " " + stage.emitted()));
    return List.copyOf(lines);
  }

  private DataflowBuilder resuming(String sample) throws IOException {
    Files.copy(
        Path.of("src", "test", "resources", "stored", sample),
        folder.resolve("checkpoint-0000000001"));
    return Dataflow.builder().checkpoints(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dataflow-format-1", "dataflow-format-2"})
  void theSampleGoesOnAsAnUnbrokenRunDoes(String sample) throws IOException {
    Dataflow unbroken = start(Dataflow.builder(), "sliding:20ms/10ms");
    feed(events.subList(0, STOP));
    List<String> expected = linesAfterTheStop(unbroken);

    try (Dataflow resumed = start(resuming(sample), "sliding:20ms/10ms")) {
      assertThat(resumed.resumedFrom()).contains("event " + STOP);
      assertThat(linesAfterTheStop(resumed)).isEqualTo(expected).hasSizeGreaterThan(50);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"dataflow-format-1", "dataflow-format-2"})
  void theSampleRefusesAChangedJob(String sample) throws IOException {
    DataflowBuilder job = resuming(sample);

    assertThatThrownBy(() -> start(job, "tumbling:20ms"))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("stage 'short'", "'sliding:20ms/10ms", "'tumbling:20ms");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dataflow-format-1", "dataflow-format-2"})
  void theSampleTakesAnotherDelay(String sample) throws IOException {
    delayMillis = 20;
    List<String> report = new ArrayList<>();
    try (Dataflow resumed =
        start(resuming(sample).acceptChanges(report::add), "sliding:20ms/10ms")) {
      assertThat(resumed.resumedFrom()).contains("event " + STOP);
      feed(events.subList(STOP, events.size()));
      assertThat(resumed.finish().read()).isEqualTo(events.size());
    }
    assertThat(report)
        .contains("kept: stage 'paid'", "new: watermark 'bounded:20ms' for input 'web'");
  }
}
