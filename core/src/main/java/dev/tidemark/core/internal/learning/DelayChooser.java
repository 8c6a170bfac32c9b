package dev.tidemark.core.internal.learning;

import dev.tidemark.core.internal.Saturating;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** Keeps a forecast for each {@link Reference}, and chooses the reference and the delay. */
final class DelayChooser {
  private static final Reference[] REFERENCES = Reference.values();

  /** The choices between only revise the delay, which takes a fraction of the time. */
  private static final int CHOICES_PER_COMPARISON = 8;

  /** A young stream changes too fast for that, so its first choices all compare. */
  private static final int FIRST_COMPARISONS = 50;

  /**
   * A change of reference leaps to the higher of two watermarks, so it must promise a real gain.
   */
  private static final double LEAST_GAIN_TO_CHANGE = 0.05;

  /** In units of the typical lateness. Events that are later than this are given up. */
  private static final int LONGEST_DELAY = 32;

  private final LatenessForecast[] forecasts = new LatenessForecast[Reference.COUNT];
  private final DelaySearch search;
  private long choices;
  private Reference reference = Reference.HIGHEST_TIME;
  private long delay;
  private double risk;

  DelayChooser(double budget) {
    search = new DelaySearch(budget);
    Arrays.setAll(forecasts, i -> new LatenessForecast(budget));
  }

  /** Notes how far an event's time is behind a reference. It stands for so many events. */
  void measure(Reference measured, PartitionProgress progress, long time, int events) {
    long position = progress.at(measured);
    forecasts[measured.index()].add(
        Saturating.subtract(position, time),
        (double) progress.at(Reference.HIGHEST_TIME) - (double) position,
        events);
  }

  /**
   * @param priceMillis the delay that a certain loss is worth
   * @param ceiling the highest risk to accept, if a delay within reason gets under it
   */
  void choose(
      StreamPace pace,
      WindowSlack slack,
      double priceMillis,
      double ceiling,
      long typicalLateness) {
    Reference present = reference;
    boolean compares =
        choices++ % CHOICES_PER_COMPARISON == 0
            || choices <= FIRST_COMPARISONS
            || !forecasts[present.index()].hasNews();
    double leastCost = Double.POSITIVE_INFINITY;
    for (Reference candidate : REFERENCES) {
      LatenessForecast forecast = forecasts[candidate.index()];
      if (!forecast.hasNews() || !(compares || candidate == present)) {
        continue;
      }
      forecast.update(pace);
      search.search(forecast, slack, priceMillis, ceiling, LONGEST_DELAY * typicalLateness);
      double cost = search.cost + forecast.meanLag();
      if (candidate == present) {
        cost -= LEAST_GAIN_TO_CHANGE * Math.abs(cost);
      }
      if (cost < leastCost) {
        leastCost = cost;
        reference = candidate;
        delay = search.delay;
        risk = search.risk;
      }
    }
  }

  Reference reference() {
    return reference;
  }

  long delay() {
    return delay;
  }

  /** The forecast chance that an event is lost. */
  double risk() {
    return risk;
  }

  void save(DataOutput out) throws IOException {
    for (LatenessForecast forecast : forecasts) {
      forecast.save(out);
    }
    out.writeLong(choices);
    out.writeUTF(reference.name());
    out.writeLong(delay);
    out.writeDouble(risk);
  }

  void restore(DataInput in) throws IOException {
    for (LatenessForecast forecast : forecasts) {
      forecast.restore(in);
    }
    choices = in.readLong();
    reference = Reference.valueOf(in.readUTF());
    delay = in.readLong();
    risk = in.readDouble();
  }
}
