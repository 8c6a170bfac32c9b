package dev.tidemark.core.internal.learning;

import dev.tidemark.core.internal.Saturating;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Learns where one stream's watermark can stand so that it loses about its budget and no more. Its
 * events are measured against every {@link Reference}, which costs a few additions. Every so often
 * the {@link LossAccount} sets the price of a loss, and the {@link DelayChooser} takes the
 * reference and the delay that cost least at that price.
 */
public final class BudgetLearner {
  static final long NO_WATERMARK = Long.MIN_VALUE;

  // A choice costs as much as a hundred events, and fewer than a dozen tell it nothing.
  private static final int LEAST_EVENTS_PER_CHOICE = 12;
  private static final int USUAL_EVENTS_PER_CHOICE = 32;
  private static final int MOST_EVENTS_PER_CHOICE = 1024;

  /** A young stream chooses again when it has grown by this fraction. */
  private static final int CHOICES_PER_LIFE = 8;

  /** A new choice is due when event time has moved by this fraction of the delay. */
  private static final double CHOICES_PER_DELAY = 64;

  /** In events for each one that may be lost: enough to have seen the tail that matters. */
  private static final double LONGEST_WARM_UP = 2;

  private final double budget;
  private final StreamPace pace;
  private final TypicalLateness typicalLateness;
  private final LossAccount account;
  private final DelayChooser chooser;
  private final WindowSlack slack = new WindowSlack();
  private @Nullable SenderFrontier senders;

  private long partitions;
  private long firstTime;
  private long shortestTransit = Long.MAX_VALUE;
  private boolean isWarm;
  private double priceMillis;

  public BudgetLearner(double budget) {
    this.budget = budget;
    pace = new StreamPace(budget);
    typicalLateness = new TypicalLateness(budget);
    account = new LossAccount(budget);
    chooser = new DelayChooser(budget);
  }

  /** Learns from one event, and moves its partition's references. */
  void learn(BudgetEvent event, PartitionProgress progress) {
    if (!progress.hasStarted()) {
      progress.startAt(event.time);
      partitions++;
    }
    if (pace.events() == 0) {
      firstTime = event.time;
    }
    pace.add(event.time);
    account.record(event.isLost, chooser.risk());
    // Lateness counts from before the event, since that is when the watermark had to be chosen.
    if (pace.isSample()) {
      measure(event, progress);
    }
    advance(event, progress);
    if (isChoiceDue()) {
      choose();
    }
  }

  private void measure(BudgetEvent event, PartitionProgress progress) {
    long time = event.time;
    int events = pace.eventsPerSample();
    typicalLateness.add(Saturating.subtract(progress.at(Reference.HIGHEST_TIME), time), pace);
    slack.add(Saturating.subtract(event.deadline, time) - 1);
    chooser.measure(Reference.HIGHEST_TIME, progress, time, events);
    if (hasOnePartition()) {
      chooser.measure(Reference.LAST_TWO_EVENTS, progress, time, events);
      chooser.measure(Reference.LAST_TEN_EVENTS, progress, time, events);
    }
    if (event.arrival != BudgetEvent.UNKNOWN) {
      chooser.measure(Reference.ARRIVAL_TIME, progress, time, events);
    }
    if (senders != null) {
      chooser.measure(Reference.SENDERS, progress, time, events);
    }
  }

  /** With several, the one that its last events held back furthest would hold back all. */
  private boolean hasOnePartition() {
    return partitions == 1;
  }

  private void advance(BudgetEvent event, PartitionProgress progress) {
    long time = event.time;
    progress.raise(Reference.HIGHEST_TIME, time);
    if (hasOnePartition()) {
      progress.followLastEvents(time, typicalLateness());
    }
    if (event.arrival != BudgetEvent.UNKNOWN) {
      shortestTransit = Math.min(shortestTransit, Saturating.subtract(event.arrival, time));
      progress.raise(Reference.ARRIVAL_TIME, Saturating.subtract(event.arrival, shortestTransit));
    }
    if (event.sender != BudgetEvent.UNKNOWN) {
      if (senders == null) {
        senders = new SenderFrontier();
      }
      senders.add(event.sender, time, priceMillis, millisPerEvent());
    }
    if (senders != null) {
      progress.raise(Reference.SENDERS, senders.earliestOwed(progress.at(Reference.HIGHEST_TIME)));
    }
  }

  private boolean isChoiceDue() {
    long fresh = pace.eventsSinceUpdate();
    return fresh >= LEAST_EVENTS_PER_CHOICE
        && (fresh >= Math.min(pace.events() / CHOICES_PER_LIFE, MOST_EVENTS_PER_CHOICE)
            || (fresh >= USUAL_EVENTS_PER_CHOICE
                && pace.millisSinceUpdate() * CHOICES_PER_DELAY > (double) chooser.delay()));
  }

  private void choose() {
    double fresh = (double) pace.eventsSinceUpdate();
    pace.update(typicalLateness.longRunMillis());
    account.settle(StreamPace.fading(fresh, pace.longMemory()));
    // The events whose fate this choice decides before any of their losses can be seen.
    double committed =
        Math.min(
            (double) pace.events(), pace.eventsInFlight() + pace.eventsWithin(slack.spread() - 1));
    double calibration = account.calibration(committed);
    priceMillis = (double) typicalLateness() / budget * account.priceFactor() * calibration;
    double ceiling = account.riskCeiling(committed) / calibration;
    chooser.choose(pace, slack, priceMillis, ceiling, typicalLateness());
  }

  /**
   * The watermark that the present choice gives a partition. At first there is none while it would
   * be below the first event's time: it would close few windows, and a guess from so few events
   * could lose much of what was under way when the stream began.
   */
  long watermarkFor(PartitionProgress progress) {
    long watermark =
        Math.min(
            progress.at(Reference.HIGHEST_TIME),
            Saturating.subtract(progress.at(chooser.reference()), chooser.delay()));
    if (!isWarm) {
      isWarm =
          pace.events() >= LEAST_EVENTS_PER_CHOICE
              && (watermark >= firstTime || (double) pace.events() * budget >= LONGEST_WARM_UP);
    }
    return isWarm ? watermark : NO_WATERMARK;
  }

  long typicalLateness() {
    return typicalLateness.millis();
  }

  double millisPerEvent() {
    return pace.millisPerEvent();
  }

  public void save(DataOutput out) throws IOException {
    pace.save(out);
    typicalLateness.save(out);
    account.save(out);
    chooser.save(out);
    slack.save(out);
    out.writeLong(partitions);
    out.writeLong(firstTime);
    out.writeLong(shortestTransit);
    out.writeBoolean(isWarm);
    out.writeDouble(priceMillis);
    out.writeBoolean(senders != null);
    if (senders != null) {
      senders.save(out);
    }
  }

  public void restore(DataInput in) throws IOException {
    pace.restore(in);
    typicalLateness.restore(in);
    account.restore(in);
    chooser.restore(in);
    slack.restore(in);
    partitions = in.readLong();
    firstTime = in.readLong();
    shortestTransit = in.readLong();
    isWarm = in.readBoolean();
    priceMillis = in.readDouble();
    if (in.readBoolean()) {
      senders = new SenderFrontier();
      senders.restore(in);
    }
  }
}
