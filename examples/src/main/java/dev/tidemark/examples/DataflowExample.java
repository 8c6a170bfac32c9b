package dev.tidemark.examples;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.Dataflow;
import dev.tidemark.engine.DataflowBuilder;
import dev.tidemark.engine.Input;
import dev.tidemark.job.Codec;
import dev.tidemark.job.KeyedProcessor;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** A join, a timer and checkpoints: which orders were not paid, and which shops went quiet. */
public final class DataflowExample {
  private DataflowExample() {}

  /** An order or a payment. */
  record Event(long millis, String order, String shop) {
    static final Codec<Event> CODEC =
        Codec.of(Event::write, in -> new Event(in.readLong(), in.readUTF(), in.readUTF()));

    void write(DataOutput out) throws IOException {
      out.writeLong(millis);
      out.writeUTF(order);
      out.writeUTF(shop);
    }
  }

  /** Its state is when the shop's timer is due. */
  private static final class QuietShops implements KeyedProcessor<Event, Long, String> {
    @Override
    public void onEvent(Event order, Context<Long, String> shop) {
      long due = Math.max(shop.state().orElse(Long.MIN_VALUE), order.millis() + 60_000);
      shop.state().ifPresent(earlier -> shop.cancelTimer(Instant.ofEpochMilli(earlier)));
      shop.setState(due);
      shop.setTimer(Instant.ofEpochMilli(due));
    }

    @Override
    public void onTimer(Context<Long, String> shop) {
      shop.emit(shop.key() + " had no order for a minute at " + shop.time());
      shop.clearState();
    }
  }

  /** Takes a folder for checkpoints. Run again with the same one, it goes on where it stopped. */
  public static void main(String[] args) {
    WatermarkStrategy fiveSeconds = WatermarkStrategy.bounded(Duration.ofSeconds(5));
    DataflowBuilder job = Dataflow.builder().checkpoints(Path.of(args[0]));
    Input<Event> orders =
        job.input("orders", Event::millis).watermarks(fiveSeconds).codec(Event.CODEC).open();
    Input<Event> payments =
        job.input("payments", Event::millis).watermarks(fiveSeconds).codec(Event.CODEC).open();
    orders
        .join("paid", payments)
        .on(Event::order, Event::order)
        .between(Duration.ZERO, Duration.ofSeconds(30))
        .leftOuter(
            (order, payment) ->
                order.order() + (payment.isPresent() ? " was paid" : " was not paid"))
        .to(System.out::println);
    Codec<Long> dueTimes = Codec.of((due, out) -> out.writeLong(due), DataInput::readLong);
    orders.process("quiet", Event::shop, new QuietShops(), dueTimes).to(System.out::println);

    try (Dataflow running = job.start()) {
      if (running.resumedFrom().isEmpty()) {
        orders.accept(new Event(1_000, "o1", "north"));
        orders.accept(new Event(2_000, "o2", "north"));
        running.checkpoint("after o2");
        System.out.println("stopping; run again to go on");
      } else {
        payments.accept(new Event(9_000, "o1", "north"));
        System.out.println(running.finish());
      }
    }
  }
}
