package dev.tidemark.kafka.internal.source;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.kafka.internal.cluster.EndsWatch;
import dev.tidemark.kafka.internal.cluster.Standing;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a read that cannot have all records: at a gap, when the topic is deleted, or in an outage.
 */
final class LossWatch {
  private static final long OUTAGE_WARNING_MILLIS = 5_000;

  /** A bounded read that has had nothing for this long looks whether its end is still there. */
  private static final long STANDSTILL_MILLIS = 2_000;

  private final TopicOptions options;
  private final Fetcher fetcher;
  private final EndsWatch ends;
  private final Consumer<String> warnings;
  private @Nullable Consumer<String> onGap;
  private boolean endsOnOutage = true;

  /** How long it has been listening in vain. */
  private long outageMillis;

  private boolean hasWarnedOfOutage;

  LossWatch(TopicOptions options, Fetcher fetcher, EndsWatch ends, Consumer<String> warnings) {
    this.options = options;
    this.fetcher = fetcher;
    this.ends = ends;
    this.warnings = warnings;
  }

  void acceptGaps(Consumer<String> listener) {
    onGap = listener;
  }

  void outlastOutages() {
    endsOnOutage = false;
  }

  /** Comes before a batch's bookmark is made, so a position is past a gap only if it counts it. */
  void settleGap(Lane lane) {
    if (lane.fetchedUpTo >= lane.progress.end) {
      return;
    }
    Gap gap = lane.gap;
    if (gap != null && (onGap == null || lane.fetched.isEmpty())) {
      accept(gap);
      lane.cross(gap);
      fetcher.seek(lane);
    } else if (options.untilEnd()
        && outageMillis > STANDSTILL_MILLIS
        && lane.standing == Standing.CAUGHT_UP) {
      accept(
          Gap.cutBack(
              options.address(), lane, lane.progress.end, lane.fetchedUpTo, lane.fetchedUpTo));
      lane.progress.truncations++;
      lane.progress.end = lane.fetchedUpTo;
    }
  }

  private void accept(Gap gap) {
    if (onGap == null) {
      throw gap.refusal();
    }
    onGap.accept(gap.description());
  }

  void checkContact(boolean isInContact, long listenedMillis) {
    outageMillis = isInContact ? 0 : outageMillis + listenedMillis;
    hasWarnedOfOutage &= !isInContact;
    TidemarkException failure = ends.failure().orElse(null);
    if (failure instanceof UsageException && endsOnOutage) {
      throw new TidemarkException(
          options.address() + " was deleted while it was being read", failure);
    }

    if (endsOnOutage && hasOutageTimedOut()) {
      throw new TidemarkException(
          "nothing could be read from "
              + options.address()
              + " for "
              + Durations.formatRoughly(outageMillis)
              + "; check the brokers with tidemark offsets. The client property default.api.timeout.ms says how long to wait");
    }
    if (outageMillis > OUTAGE_WARNING_MILLIS && !hasWarnedOfOutage) {
      hasWarnedOfOutage = true;
      warnings.accept(options.address() + " does not answer; still trying");
    }
  }

  boolean hasOutageTimedOut() {
    return outageMillis > options.settings().outageTimeout().toMillis();
  }
}
