package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Predicts how far the next events will be behind one {@link Reference}. It mixes three histograms:
 * the long run, the recent past, and what followed at earlier times when mean lateness was at its
 * present level. With the third, a rise in lateness brings back the long tail of earlier rises
 * before this one has shown its own.
 */
final class LatenessForecast {
  // Beside the long run, whose weight is 1. A known level says most about what comes next.
  private static final double RECENT_WEIGHT = 0.4;
  private static final double SAME_LEVEL_WEIGHT = 2;

  /** A level's history counts half when it has this many events for each one that may be lost. */
  private static final double LEVEL_TRUSTED_AT = 3;

  /** In buckets, so two levels are a factor of about 1.5 apart. */
  private static final int LEVEL_WIDTH = 10;

  // A few events understate a tail. Many leave little doubt, but the stream may still change.
  private static final double LEAST_DOUBT = 0.03;
  private static final double DOUBT_WITHOUT_EVIDENCE = 0.5;

  /** In events for each one that may be lost. */
  private static final double DOUBT_HALVED_AT = 0.6;

  private final double budget;
  private final LatenessHistogram fresh = new LatenessHistogram();
  private final LatenessHistogram recent = new LatenessHistogram();
  private final LatenessHistogram longRun = new LatenessHistogram();
  private final LatenessHistogram[] byLevel =
      new LatenessHistogram[LatenessHistogram.BUCKETS / LEVEL_WIDTH + 1];
  private final LatenessHistogram mixture = new LatenessHistogram();
  private double freshSum;
  private double freshLagSum;
  private double meanLag;
  private double levelSum;
  private double levelCount;

  LatenessForecast(double budget) {
    this.budget = budget;
    Arrays.setAll(byLevel, level -> new LatenessHistogram());
  }

  /**
   * @param lagMillis how far the reference was behind the highest event time
   * @param events how many events this one stands for
   */
  void add(long latenessMillis, double lagMillis, double events) {
    fresh.add(latenessMillis, events);
    freshSum += events * (double) Math.max(latenessMillis, 0);
    freshLagSum += events * lagMillis;
  }

  /** Whether events were added since the last update. */
  boolean hasNews() {
    return fresh.total() > 0;
  }

  /** Learns from the events added since the last call, of which there must be some. */
  void update(StreamPace pace) {
    double events = fresh.total();
    double longFading = StreamPace.fading(events, pace.longMemory());
    absorbFresh(recent, StreamPace.fading(events, pace.recentMemory()));
    absorbFresh(longRun, longFading);
    if (levelCount > 0) {
      absorbFresh(sameLevel(), longFading);
    }
    meanLag += (levelCount > 0 ? pace.weightInMeans(events) : 1) * (freshLagSum / events - meanLag);
    double levelFading = StreamPace.fading(events, pace.levelMemory());
    levelSum = levelSum * levelFading + freshSum;
    levelCount = levelCount * levelFading + events;
    freshSum = 0;
    freshLagSum = 0;
    fresh.clear();
  }

  private void absorbFresh(LatenessHistogram view, double fading) {
    view.fade(fading);
    view.add(fresh, 1);
  }

  private LatenessHistogram sameLevel() {
    return byLevel[LatenessHistogram.bucketOf((long) (levelSum / levelCount)) / LEVEL_WIDTH];
  }

  /** Valid until the next call. */
  LatenessHistogram predict() {
    mixture.clear();
    mixture.add(longRun, 1 / longRun.total());
    mixture.add(recent, RECENT_WEIGHT / recent.total());
    mixture.add(sameLevel(), SAME_LEVEL_WEIGHT / (sameLevel().total() + LEVEL_TRUSTED_AT / budget));
    return mixture;
  }

  /** From 0 to 1, how much to believe in events later than any seen. It falls with evidence. */
  double doubt() {
    double evidence = budget * longRun.total();
    return LEAST_DOUBT + DOUBT_WITHOUT_EVIDENCE * DOUBT_HALVED_AT / (DOUBT_HALVED_AT + evidence);
  }

  /** How far the reference itself is behind the highest event time, on average. */
  double meanLag() {
    return meanLag;
  }

  void save(DataOutput out) throws IOException {
    out.writeDouble(freshSum);
    out.writeDouble(freshLagSum);
    out.writeDouble(meanLag);
    out.writeDouble(levelSum);
    out.writeDouble(levelCount);
    for (LatenessHistogram histogram : stored()) {
      histogram.save(out);
    }
  }

  void restore(DataInput in) throws IOException {
    freshSum = in.readDouble();
    freshLagSum = in.readDouble();
    meanLag = in.readDouble();
    levelSum = in.readDouble();
    levelCount = in.readDouble();
    for (LatenessHistogram histogram : stored()) {
      histogram.restore(in);
    }
  }

  private List<LatenessHistogram> stored() {
    List<LatenessHistogram> all = new ArrayList<>(List.of(fresh, recent, longRun));
    all.addAll(Arrays.asList(byLevel));
    return all;
  }
}
