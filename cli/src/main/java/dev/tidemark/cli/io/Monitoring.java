package dev.tidemark.cli.io;

import dev.tidemark.cli.options.MonitorOptions;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Source;
import dev.tidemark.monitor.Monitor;
import dev.tidemark.monitor.StatusServer;
import dev.tidemark.monitor.Thresholds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's monitor, with its alerts on the terminal and, if asked for, its server. */
public final class Monitoring implements Monitor.Listener, AutoCloseable {
  public final Monitor monitor;
  private final Terminal terminal;
  private final @Nullable StatusServer server;

  public Monitoring(MonitorOptions options, List<Source> sources, Terminal terminal) {
    this.terminal = terminal;
    monitor =
        new Monitor(
            sources,
            new Thresholds(
                options.stall, options.late.share(), options.replicationLag, options.transaction),
            this);
    try {
      server = options.listen == null ? null : new StatusServer(options.listen, monitor);
    } catch (TidemarkException e) {
      monitor.close();
      throw e;
    }
    if (server != null) {
      terminal.note("the live page is at " + server.url() + ", with /status and /metrics");
    }
  }

  @Override
  public void onRaised(String subject, String message) {
    terminal.say("alert: " + subject + ": " + message);
  }

  @Override
  public void onCleared(String subject) {
    terminal.say("cleared: " + subject);
  }

  @Override
  public void close() {
    try (server) {
      monitor.close();
    }
  }
}
