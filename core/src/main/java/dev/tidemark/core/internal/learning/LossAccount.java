package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The record of losses against the budget. Each event earns the budget's share of one loss, each
 * lost event spends a whole one, and the balance sets the price of the next.
 *
 * <p>Some credit is <i>put by</i> for the next burst, going by the <i>worst run</i>: the furthest
 * that the credit has ever fallen from a peak. The rest is measured in <i>reserves</i>, which grow
 * with the stream, so that a few losses more or less move the price of an old stream only a little.
 */
final class LossAccount {
  /** Aiming exactly at the budget would miss it half of the time. */
  private static final double AIM = 0.95;

  /** In losses. With less, the chance losses of a young stream would swing its price. */
  private static final double LEAST_RESERVE = 12;

  private static final double RESERVE_SHARE_OF_EARNINGS = 0.2;
  private static final double RESERVE_SHARE_OF_WORST_RUN = 0.3;

  /** A burst as bad as the worst so far should be nearly paid for in advance. */
  private static final double PUT_BY_SHARE_OF_WORST_RUN = 0.8;

  /** In losses. It matters to a stream that is too short to earn many. */
  private static final double LEAST_PUT_BY = 4;

  /** Saving for a burst that may never return must not take most of the budget. */
  private static final double MOST_PUT_BY_SHARE_OF_EARNINGS = 0.4;

  /** Between what an exponential tail needs to meet its budget (0.2) and a heavy one (1). */
  private static final double PRICE_WITHOUT_CREDIT = 0.5;

  /** In reserves. The cap keeps a long calm from being spent in one spree. */
  private static final double MOST_CREDIT = 2;

  /** In reserves. Beyond it the price stops rising, so that one burst does not stall the stream. */
  private static final double MOST_DEBT_PRICED = 1;

  /** The price falls by a factor of e for each third of a reserve in credit. */
  private static final double STEEPNESS = 3;

  /** Several choices in a row may go wrong before their losses show, so each risks only part. */
  private static final double CREDIT_SHARE_AT_STAKE = 0.2;

  /** How many losses' worth of trust the forecasts start with. */
  private static final double PRIOR_LOSSES = 20;

  private final double budget;
  private long events;
  private double credit;
  private double peakCredit;
  private double worstRun;
  private double actualLosses;
  private double forecastLosses;

  LossAccount(double budget) {
    this.budget = budget;
  }

  void record(boolean lost, double forecastRisk) {
    events++;
    credit += AIM * budget;
    forecastLosses += forecastRisk;
    if (lost) {
      peakCredit = Math.max(peakCredit, credit);
      credit--;
      actualLosses++;
      worstRun = Math.max(worstRun, peakCredit - credit);
    }
  }

  /** Lets the record of forecasts fade by that factor, and drops the credit beyond the cap. */
  void settle(double fading) {
    actualLosses *= fading;
    forecastLosses *= fading;
    double excess = Math.max(0, credit - putBy() - MOST_CREDIT * reserve());
    credit -= excess;
    peakCredit -= excess;
  }

  /** The factor on the price of a loss, which falls as credit grows. */
  double priceFactor() {
    double reserves = Math.max(-MOST_DEBT_PRICED, (credit - putBy()) / reserve());
    return PRICE_WITHOUT_CREDIT * StrictMath.exp(-STEEPNESS * reserves);
  }

  private double reserve() {
    return LEAST_RESERVE
        + RESERVE_SHARE_OF_EARNINGS * earned()
        + RESERVE_SHARE_OF_WORST_RUN * worstRun;
  }

  private double putBy() {
    return LEAST_PUT_BY
        + Math.min(MOST_PUT_BY_SHARE_OF_EARNINGS * earned(), PUT_BY_SHARE_OF_WORST_RUN * worstRun);
  }

  private double earned() {
    return budget * (double) events;
  }

  /**
   * The highest risk to run now. A watermark cannot go back, so a choice made now decides the fate
   * of all {@code committed} events that it overtakes before any of their losses can be seen.
   */
  double riskCeiling(double committed) {
    double affordable = CREDIT_SHARE_AT_STAKE * Math.max(credit, 0) / Math.max(committed, 1);
    return budget + affordable;
  }

  /**
   * The share of forecast losses that really happen. It is below 1 where something else protects
   * events too: a slower partition, an open session, a least delay.
   */
  double calibration(double committed) {
    // The losses among committed events are forecast already, but cannot have happened yet.
    double prior = PRIOR_LOSSES + 2 * budget * committed;
    return Math.min(1, (actualLosses + prior) / (forecastLosses + prior));
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(events);
    out.writeDouble(credit);
    out.writeDouble(peakCredit);
    out.writeDouble(worstRun);
    out.writeDouble(actualLosses);
    out.writeDouble(forecastLosses);
  }

  void restore(DataInput in) throws IOException {
    events = in.readLong();
    credit = in.readDouble();
    peakCredit = in.readDouble();
    worstRun = in.readDouble();
    actualLosses = in.readDouble();
    forecastLosses = in.readDouble();
  }
}
