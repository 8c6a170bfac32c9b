package dev.tidemark.bench;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * Orders and their payments: 10,000 of each for each second of event time, every order with an id
 * of its own, paid within 3 s, and up to 4 s of disorder in either file.
 */
final class JoinWorkload {
  private static final String JOB =
      """
      inputs:
        orders: {from: orders.csv, time: event_ms, delay: 5s}
        payments: {from: payments.csv, time: event_ms, delay: 5s}
      stages:
        paid:
          join: [orders, payments]
          key: id
          between: [0, 3s]
          columns: [id, orders.value, payments.value]
      """;

  private JoinWorkload() {}

  /** A folder with orders.csv, payments.csv and job.yaml, which is written unless it is there. */
  static Path folder(Path parent, int orderCount) throws IOException {
    Path folder = Files.createDirectories(parent.resolve(orderCount + "-join"));
    if (Files.exists(folder.resolve("job.yaml"))) {
      return folder;
    }
    SplittableRandom dice = new SplittableRandom(2);
    try (Writer orders = Files.newBufferedWriter(folder.resolve("orders.csv"));
        Writer payments = Files.newBufferedWriter(folder.resolve("payments.csv"))) {
      orders.write("event_ms,id,value\n");
      payments.write("event_ms,id,value\n");
      for (int id = 0; id < orderCount; id++) {
        long time = Workload.START + id / Workload.ROWS_PER_MILLI - dice.nextInt(1001);
        String rest = ",o" + id + "," + BigDecimal.valueOf(dice.nextInt(100_000), 2) + "\n";
        orders.write(time + rest);
        payments.write((time + dice.nextInt(3001)) + rest);
      }
    }
    Files.writeString(folder.resolve("job.yaml"), JOB);
    return folder;
  }
}
