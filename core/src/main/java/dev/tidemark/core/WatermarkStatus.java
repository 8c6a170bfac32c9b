package dev.tidemark.core;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import java.time.Duration;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Which partition holds the watermark, and why. {@link #toString} says it in a sentence. */
public final class WatermarkStatus {
  /** Why the watermark is no higher. */
  public enum Reason {
    /** The holder was declared or added, and has never delivered an event. */
    NEVER_SPOKE,
    /** The holder has delivered events, but its strategy has proposed no watermark yet. */
    NO_PROPOSAL,
    /** The holder is delivering events, and has the lowest watermark. */
    SLOW,
    /** The holder has stopped delivering events. An idle timeout would release the watermark. */
    QUIET,
    /** The holder has events that have not been read yet. */
    BACKLOG,
    /** The holder is paused. */
    PAUSED,
    /** Nothing holds it: every partition is idle or finished, or there is none. */
    NO_ACTIVE_PARTITION
  }

  private final Watermark watermark;
  private final OptionalInt holder;
  private final String holderName;
  private final Reason reason;
  private final long silentMillis;
  private final long trailMillis;
  private final boolean allQuiet;
  private final long futureEvents;

  private WatermarkStatus(
      WatermarkMerger merger, @Nullable Partition held, String holderName, long futureEvents) {
    this.watermark = new Watermark(merger.watermark());
    this.holderName = holderName;
    this.futureEvents = futureEvents;
    this.allQuiet = merger.quietTime() > WatermarkMerger.QUIET_AFTER_MILLIS;
    if (held == null) {
      holder = OptionalInt.empty();
      silentMillis = 0;
      trailMillis = 0;
      reason = Reason.NO_ACTIVE_PARTITION;
    } else {
      holder = OptionalInt.of(held.id);
      silentMillis = held.silence(merger.listeningTime());
      trailMillis =
          held.watermark == Long.MIN_VALUE
              ? 0
              : Saturating.subtract(merger.highestPartitionWatermark(), held.watermark);
      reason = reasonOf(held, silentMillis, trailMillis);
    }
  }

  static WatermarkStatus of(WatermarkMerger merger, IntFunction<String> names, long futureEvents) {
    Partition held = merger.holder();
    return new WatermarkStatus(
        merger, held, held == null ? "" : names.apply(held.id), futureEvents);
  }

  private static Reason reasonOf(Partition held, long silentMillis, long trailMillis) {
    if (held.state == Partition.State.PAUSED) {
      return Reason.PAUSED;
    }
    if (held.state == Partition.State.BACKLOGGED) {
      return Reason.BACKLOG;
    }
    if (!held.hasSpoken) {
      return Reason.NEVER_SPOKE;
    }
    if (held.watermark == Long.MIN_VALUE) {
      return Reason.NO_PROPOSAL;
    }
    // A partition an hour behind that pauses for two seconds is slow: its silence explains little.
    boolean silenceExplainsIt = silentMillis >= trailMillis / 2;
    return silentMillis > WatermarkMerger.QUIET_AFTER_MILLIS && silenceExplainsIt
        ? Reason.QUIET
        : Reason.SLOW;
  }

  /** The watermark when the status was taken. */
  public Watermark watermark() {
    return watermark;
  }

  /** The active partition with the lowest watermark; of several, the one that joined first. */
  public OptionalInt holder() {
    return holder;
  }

  /** Why the watermark is no higher. */
  public Reason reason() {
    return reason;
  }

  /** How long the holder has been silent, without time that was paused or excused. */
  public Duration silentFor() {
    return Duration.ofMillis(silentMillis);
  }

  /** How far the holder's watermark is below the highest partition's; zero while it has none. */
  public Duration trailsBy() {
    return Duration.ofMillis(trailMillis);
  }

  /** Whether events have come, but none from any partition for more than a second. */
  public boolean isAllQuiet() {
    return allQuiet;
  }

  /** How many events the future guard has ignored. */
  public long futureEvents() {
    return futureEvents;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WatermarkStatus that
        && reason == that.reason
        && silentMillis == that.silentMillis
        && trailMillis == that.trailMillis
        && allQuiet == that.allQuiet
        && futureEvents == that.futureEvents
        && watermark.equals(that.watermark)
        && holder.equals(that.holder)
        && holderName.equals(that.holderName);
  }

  @Override
  public int hashCode() {
    return Objects.hash(
        reason, silentMillis, trailMillis, allQuiet, futureEvents, watermark, holder, holderName);
  }

  @Override
  public String toString() {
    String heldBy = "held by partition " + holderName + ", which ";
    String why =
        switch (reason) {
          case NEVER_SPOKE -> heldBy + "never delivered an event";
          case NO_PROPOSAL -> heldBy + "has delivered events but no watermark yet";
          case QUIET -> heldBy + "has been quiet for " + Durations.formatRoughly(silentMillis);
          case BACKLOG -> heldBy + "has unread events";
          case PAUSED -> heldBy + "is paused";
          case SLOW ->
              trailMillis == 0
                  ? heldBy + "is keeping up"
                  : heldBy + "is " + Durations.formatRoughly(trailMillis) + " behind the fastest";
          case NO_ACTIVE_PARTITION -> "held by no partition, as none is active";
        };
    return allQuiet ? why + "; all input is quiet" : why;
  }
}
