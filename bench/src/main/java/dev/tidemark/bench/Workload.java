package dev.tidemark.bench;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.SplittableRandom;

/**
 * The standard stream: 10,000 rows for each second of event time, 8 partitions, 1,000 keys, values
 * with two decimals, and up to 4 s of disorder. Its first three forms hold the same events.
 */
public enum Workload {
  EPOCH_CSV("epoch.csv", 8, 1000),
  ISO_CSV("iso.csv", 8, 1000),
  JSON_LINES("epoch.jsonl", 8, 1000),
  MILLION_KEYS("keys.csv", 8, 1_000_000),
  THOUSAND_PARTITIONS("partitions.csv", 1000, 1000);

  static final int STANDARD_ROWS = 10_000_000;

  static final long START = 1_700_000_000_000L;
  static final int ROWS_PER_MILLI = 10;
  private static final int MOST_DISORDER_MILLIS = 4_000;

  private final String fileName;
  private final int partitions;
  private final int keys;

  Workload(String fileName, int partitions, int keys) {
    this.fileName = fileName;
    this.partitions = partitions;
    this.keys = keys;
  }

  /** The file with that many rows, which is written unless it is there already. */
  public Path file(Path folder, int rows) throws IOException {
    Path file = folder.resolve(rows + "-" + fileName);
    if (Files.exists(file)) {
      return file;
    }
    Path unfinished = Files.createDirectories(folder).resolve("unfinished");
    SplittableRandom dice = new SplittableRandom(1);
    try (Writer out = Files.newBufferedWriter(unfinished)) {
      if (this != JSON_LINES) {
        out.write("event_ms,arrival_ms,partition,key,value\n");
      }
      for (int row = 0; row < rows; row++) {
        long arrival = START + row / ROWS_PER_MILLI;
        long time = arrival - dice.nextInt(MOST_DISORDER_MILLIS + 1);
        out.write(
            line(
                time,
                arrival,
                "p" + dice.nextInt(partitions),
                "k" + dice.nextInt(keys),
                BigDecimal.valueOf(dice.nextInt(100_000), 2)));
      }
    }
    return Files.move(unfinished, file);
  }

  private String line(long time, long arrival, String partition, String key, BigDecimal value) {
    String rest = "," + partition + "," + key + "," + value + "\n";
    return switch (this) {
      case EPOCH_CSV, MILLION_KEYS, THOUSAND_PARTITIONS -> time + "," + arrival + rest;
      case ISO_CSV -> Instant.ofEpochMilli(time) + "," + Instant.ofEpochMilli(arrival) + rest;
      case JSON_LINES ->
          "{\"event_ms\":"
              + time
              + ",\"arrival_ms\":"
              + arrival
              + ",\"partition\":\""
              + partition
              + "\",\"key\":\""
              + key
              + "\",\"value\":"
              + value
              + "}\n";
    };
  }

  /** The value of a CSV line, read as a peer that knows its form would. */
  static long centsOf(String line) {
    int end = line.length();
    return 100 * Long.parseLong(line, line.lastIndexOf(',') + 1, end - 3, 10)
        + Long.parseLong(line, end - 2, end, 10);
  }
}
