package dev.tidemark.advisor;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.Engine;
import dev.tidemark.job.Change;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowFiring;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One run of the embedded engine over a spool, which measures loss, waiting and open windows. */
final class Replay implements Sink {
  /** Two replays run at once, beside the statistics. */
  private static final long STATE_LIMIT = Math.min(Runtime.getRuntime().maxMemory() / 5, 512 << 20);

  private final Windows windows;
  private final Engine engine;
  private final Histogram waits = new Histogram(2);

  /** For fixed windows: how many keys had each of the window ends that can be open together. */
  private final Deque<long[]> recentEnds = new ArrayDeque<>();

  private long recentResults;
  private long peakResults;
  private long horizon;
  private boolean ended;

  private Replay(
      Question question,
      WatermarkSettings settings,
      PartitionTable partitions,
      WindowFiring firing) {
    TimeBase clock = question.hasArrivals() ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME;
    windows = question.effectiveWindows();
    StageSpec window =
        new StageSpec.Window(
            Job.WINDOW,
            Job.INPUT,
            List.of(Spool.KEY),
            windows,
            question.lateness(),
            List.of(),
            firing);
    Job job =
        new Job(
            List.of(new InputSpec(Job.INPUT, settings, clock)),
            List.of(window),
            List.of(new OutputSpec(Job.WINDOW, List.of())),
            false);
    engine = new Engine(job, partitions, this, STATE_LIMIT);
    horizon =
        Saturating.add(
            settings.strategy().maxDelay().orElse(Duration.ZERO).toMillis(),
            question.lateness().toMillis());
    horizon = Saturating.add(horizon, windows.span().toMillis());
  }

  /**
   * Empty if the open windows pass the memory limit.
   *
   * @param partitions null for one watermark over the whole stream
   */
  static Optional<Advice.Trial> run(
      Spool spool,
      Question question,
      WatermarkStrategy strategy,
      @Nullable PartitionTable partitions,
      @Nullable Duration idleTimeout) {
    return run(spool, question, strategy, partitions, idleTimeout, null, WindowFiring.ON_WATERMARK);
  }

  /** The same for a strategy that is told each row's sender. */
  static Optional<Advice.Trial> runWithSenders(
      Spool spool,
      Question question,
      WatermarkStrategy strategy,
      @Nullable PartitionTable partitions,
      @Nullable Duration idleTimeout) {
    return run(
        spool,
        question,
        strategy,
        partitions,
        idleTimeout,
        Spool.SENDER,
        WindowFiring.ON_WATERMARK);
  }

  /** The rows that are lost with a fixed delay and a watermark for each key. */
  static Optional<Long> lostPerKey(
      Spool spool,
      Question question,
      long delayMillis,
      long perKeyMillis,
      @Nullable PartitionTable partitions) {
    WatermarkStrategy strategy = WatermarkStrategy.bounded(Duration.ofMillis(delayMillis));
    WindowFiring firing = WindowFiring.ON_WATERMARK.withPerKey(Duration.ofMillis(perKeyMillis));
    return run(spool, question, strategy, partitions, null, null, firing).map(Advice.Trial::lost);
  }

  private static Optional<Advice.Trial> run(
      Spool spool,
      Question question,
      WatermarkStrategy strategy,
      @Nullable PartitionTable partitions,
      @Nullable Duration idleTimeout,
      @Nullable String sender,
      WindowFiring firing) {
    WatermarkSettings settings =
        partitions == null
            ? new WatermarkSettings(strategy, List.of(), null, null, false, sender, null)
            : new WatermarkSettings(
                strategy, question.declared(), idleTimeout, null, false, sender, null);
    Replay replay =
        new Replay(
            question, settings, partitions == null ? new PartitionTable() : partitions, firing);
    AtomicBoolean fits = new AtomicBoolean(true);
    spool.replay(
        partitions != null,
        batch -> {
          try {
            if (fits.get()) {
              replay.engine.process(0, batch, 0, batch.size());
            }
          } catch (TidemarkException overLimit) {
            fits.set(false);
          }
        });
    return fits.get() ? Optional.of(replay.finish()) : Optional.empty();
  }

  private Advice.Trial finish() {
    ended = true;
    long lost = engine.finish().ledger().late();
    long peak =
        windows instanceof Windows.Session ? engine.firstWindow().peakSessions() : peakResults;
    return new Advice.Trial(lost, waits.getValueAtPercentile(50), peak);
  }

  @Override
  public void write(int output, Batch results, Selection rows) {
    for (int i = 0; i < rows.size(); i++) {
      if (results.change(rows.row(i)) == Change.INSERT) {
        onResult(results.longs(WindowNode.END_COLUMN).get(rows.row(i)));
      }
    }
  }

  private void onResult(long windowEnd) {
    if (!ended) {
      waits.recordValue(
          Math.max(
              0,
              Math.min(
                  NeededDelays.GREATEST, Saturating.subtract(engine.highestTime(0), windowEnd))));
    }
    if (recentEnds.isEmpty() || recentEnds.getLast()[0] < windowEnd) {
      recentEnds.addLast(new long[] {windowEnd, 0});
      while (Saturating.subtract(windowEnd, recentEnds.getFirst()[0]) >= horizon) {
        recentResults -= recentEnds.removeFirst()[1];
      }
    }
    recentEnds.getLast()[1]++;
    peakResults = Math.max(peakResults, ++recentResults);
  }
}
