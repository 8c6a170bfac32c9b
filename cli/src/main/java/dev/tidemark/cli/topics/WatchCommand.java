package dev.tidemark.cli.topics;

import dev.tidemark.cli.help.CommonOptions;
import dev.tidemark.cli.options.ClientOptions;
import dev.tidemark.cli.options.InputOptions;
import dev.tidemark.cli.options.MonitorOptions;
import dev.tidemark.cli.options.WatermarkOptions;
import dev.tidemark.cli.options.WindowOption;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.cli.terminal.TextTable;
import dev.tidemark.formats.output.Destination;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.monitor.Status;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.run.RunRequest;
import dev.tidemark.runtime.internal.run.WatchRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tidemark watch}. */
@Command(
    name = "watch",
    header = "Show a topic's live watermarks, and which partition holds them back.",
    customSynopsis =
        "tidemark watch kafka://HOST:PORT/TOPIC [--time COLUMN] [--delay 5s] [--listen PORT] [...]",
    description =
        "It joins no consumer group and commits nothing. Give it your job's settings to see what that job sees.",
    footer =
        "  tidemark watch kafka://localhost:9092/orders --time placed --delay 30s --listen 9464")
@CommonOptions({"--time", "--delay", "--budget", "--idle", "--start", "--listen", "--kafka-config"})
public final class WatchCommand implements Callable<Integer> {
  private static final Duration USUAL_DELAY = Duration.ofSeconds(5);
  private static final int MOST_PARTITIONS_SHOWN = 40;
  private static final String CLEAR_SCREEN = "\033[H\033[J";

  @Mixin(name = "Input")
  InputOptions inputOptions = new InputOptions();

  @Mixin(name = "Watermark")
  WatermarkOptions watermarkOptions = new WatermarkOptions();

  @Mixin(name = "Monitoring")
  MonitorOptions monitoring = new MonitorOptions();

  @Mixin WindowOption window = new WindowOption();
  @Mixin ClientOptions client = new ClientOptions();

  @Option(
      names = "--lateness",
      paramLabel = "DURATION",
      description =
          "The job's allowed lateness. Without --window, any row behind the watermark is late.")
  Duration lateness = Duration.ZERO;

  @Option(
      names = "--every",
      paramLabel = "DURATION",
      description = "How often to show the table; 2s by default.")
  Duration every = Duration.ofSeconds(2);

  private final Terminal terminal;
  private final StopSignal stop;

  public WatchCommand(Terminal terminal, StopSignal stop) {
    this.terminal = terminal;
    this.stop = stop;
  }

  @Override
  public Integer call() {
    InputConfig input = inputOptions.config();
    WatermarkConfig watermarks = watermarkOptions.config();
    if (!input.connector().has(Connector.Capability.PARTITIONS)) {
      throw new UsageException(
          "name the topic to watch, like kafka://localhost:9092/orders; for a file, use run --follow --listen PORT");
    }
    if (every.isZero() || (!lateness.isZero() && window.text == null)) {
      throw new UsageException(
          every.isZero() ? "--every must be above 0" : "--lateness needs --window");
    }
    input.check();
    if (watermarks.delay == null && watermarks.budget == null && watermarks.watermark == null) {
      watermarks.delay = USUAL_DELAY;
      terminal.note(
          "showing watermarks for a delay of 5s; --delay, --budget or --watermark gives your job's");
    }
    stop.listen();
    new WatchRun(
            new RunRequest.In(Job.INPUT, input, watermarks),
            window.in(input.zone),
            lateness,
            monitoring.config(),
            client.config(),
            terminal)
        .run(stop, every, this::show);
    return ExitStatus.DONE;
  }

  private void show(Status status) {
    Status.Input topic = status.inputs().get(0);
    Ledger ledger = status.ledger();
    List<String> lines = new ArrayList<>();
    status.verdicts().forEach(verdict -> lines.add(verdict.toString()));
    lines.add(
        topic.topic()
            + ": watermark "
            + (topic.watermark().isMin() ? "none yet" : topic.watermark().toInstant())
            + "; "
            + Texts.count(ledger.read(), "row")
            + " read, "
            + Texts.number(ledger.late())
            + " late"
            + (ledger.future() == 0 ? "" : ", " + Texts.number(ledger.future()) + " future")
            + (ledger.malformed() == 0
                ? ""
                : ", " + Texts.number(ledger.malformed()) + " malformed"));
    String holder = topic.holder().map(Status.Holder::partition).orElse("");
    TextTable table = new TextTable("partition", "watermark", "lag", "state", "holds");
    Stream<Status.Partition> partitions = topic.partitions().stream();
    int hidden = topic.partitions().size() - MOST_PARTITIONS_SHOWN;
    (hidden > 0
            ? partitions
                .sorted(Comparator.comparing(Status.Partition::watermark))
                .limit(MOST_PARTITIONS_SHOWN)
            : partitions)
        .forEach(
            partition ->
                table.add(
                    partition.name(),
                    partition.watermark(),
                    partition.lag(),
                    partition.state().replace('_', ' '),
                    partition.name().equals(holder) ? "<--" : ""));
    lines.addAll(table.lines());
    if (hidden > 0) {
      lines.add("and " + Texts.count(hidden, "partition") + " with higher watermarks");
    }
    topic.holder().ifPresent(held -> lines.add(held.toString()));
    status
        .alerts()
        .forEach(alert -> lines.add("ALERT " + alert.kind().label() + ": " + alert.message()));
    if (terminal.stdoutIsScreen()) {
      Destination.stream("standard output", terminal.stdout()).writeAndClose(CLEAR_SCREEN);
    }
    lines.add("");
    terminal.print(lines);
  }
}
