package dev.tidemark.cli.options;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a running job can be seen, and when it raises alerts. */
public final class MonitorOptions {
  @Option(
      names = "--listen",
      paramLabel = "[HOST:]PORT",
      description =
          "Serve a live page, /status as JSON and /metrics for Prometheus; on 127.0.0.1 by default.")
  public @Nullable String listen;

  @Option(
      names = "--alert-stall",
      paramLabel = "DURATION",
      description = "Alert when the watermark stands still for longer; 1m by default.")
  public Duration stall = Duration.ofMinutes(1);

  @Option(
      names = "--alert-late",
      paramLabel = "PERCENT",
      description = "Alert when more of the rows within that time were late; 1%% by default.")
  public Budget late = new Budget(0.01);

  @Option(
      names = "--alert-replication-lag",
      paramLabel = "RECORDS",
      description = "Alert when a leader has more above the high watermark; 1000 by default.")
  public long replicationLag = 1000;

  @Option(
      names = "--alert-transaction",
      paramLabel = "DURATION",
      description = "Alert when a transaction is open for longer; 1m by default.")
  public Duration transaction = Duration.ofMinutes(1);
}
