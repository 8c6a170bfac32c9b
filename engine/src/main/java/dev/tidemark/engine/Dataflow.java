package dev.tidemark.engine;

/**
 * A job of several inputs and stages over events of your own types. Each stage's watermark is the
 * minimum over its inputs, and what a stage emits is never late for the next.
 *
 * <pre>{@code
 * DataflowBuilder job = Dataflow.builder();
 * Input<Order> orders = job.input("orders", Order::millis).watermarks(fiveSeconds).open();
 * Input<Payment> payments = job.input("payments", Payment::millis).watermarks(fiveSeconds).open();
 * orders
 *     .join("paid", payments)
 *     .on(Order::id, Payment::orderId)
 *     .between(Duration.ZERO, Duration.ofMinutes(10))
 *     .inner((order, payment) -> order)
 *     .window("per minute", Windows.tumbling(Duration.ofMinutes(1)))
 *     .aggregate(Aggregate.count(), System.out::println);
 * try (Dataflow running = job.start()) {
 *   orders.accept(order);
 *   payments.accept(payment);
 *   Ledger ledger = running.finish();
 * }
 * }</pre>
 */
public final class Dataflow extends RunningJob implements AutoCloseable {
  Dataflow(Driver driver) {
    super(driver);
  }

  /** Starts to describe a job. */
  public static DataflowBuilder builder() {
    return new DataflowBuilder();
  }
}
