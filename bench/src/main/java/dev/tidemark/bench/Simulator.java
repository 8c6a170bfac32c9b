package dev.tidemark.bench;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints loss and lag for each strategy on a trace, beside what hindsight would have achieved. */
@Command(name = "bench/run simulate", sortOptions = false, showDefaultValues = true)
public final class Simulator implements Runnable {
  @Parameters(paramLabel = "TRACE", description = "Any input that tidemark run reads.")
  String path = "";

  @Option(names = "--time", description = "The event time's column.")
  String time = "event_ms";

  @Option(names = "--arrival", description = "The arrival time's column, if there is one.")
  @Nullable String arrival;

  @Option(names = "--sender", description = "The sender's column, to try the budget with it too.")
  @Nullable String sender;

  @Option(names = "--window", description = "The size of the tumbling windows.")
  String window = "1ms";

  @Option(names = "--budget", description = "The share of events that may be lost.")
  String budget = "1%";

  @Option(names = "--watermark", description = "A further strategy to try.")
  List<String> others = new ArrayList<>();

  private Simulator() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Simulator()).execute(args));
  }

  @Override
  public void run() {
    Trace trace = Trace.read(path, time, arrival, sender);
    int size = trace.events().size();
    if (size == 0) {
      throw new UsageException(path + " has no readable event");
    }
    double share = Shares.parsePercent(budget);
    Simulation simulation = new Simulation(trace, Durations.parse(window).toMillis(), share);
    WatermarkStrategy hindsight = simulation.bestFixedDelay(size);
    WatermarkStrategy early = simulation.bestFixedDelay(Math.max(1, size / 10));
    Simulation.Score reference = simulation.run(hindsight);

    System.out.printf(Locale.ROOT, "%-44s %8s %10s %12s%n", "", "lost", "mean lag", "x hindsight");
    print("with hindsight, " + hindsight, reference, reference);
    print("from the first tenth, " + early, simulation.run(early), reference);
    print("knowing the future", simulation.clairvoyant(), reference);
    if (sender != null) {
      WatermarkStrategy strategy = WatermarkStrategy.budget(share);
      print(strategy + " with senders", simulation.runWithSenders(strategy), reference);
    }
    List<WatermarkStrategy> strategies =
        new ArrayList<>(
            List.of(
                WatermarkStrategy.budget(share),
                WatermarkStrategy.percentile(100 - 100 * share),
                WatermarkStrategy.everyNEvents(100),
                WatermarkStrategy.onTimestampBoundary(Durations.parse(window))));
    others.forEach(text -> strategies.add(WatermarkStrategy.parse(text)));
    strategies.forEach(strategy -> print(strategy.toString(), simulation.run(strategy), reference));
  }

  private static void print(String name, Simulation.Score score, Simulation.Score reference) {
    System.out.printf(
        Locale.ROOT,
        "%-44s %7.2f%% %10s %12.2f%n",
        name,
        100 * score.loss(),
        Durations.formatRoughly(Math.round(score.meanLagMillis())),
        score.meanLagMillis() / Math.max(1, reference.meanLagMillis()));
  }
}
