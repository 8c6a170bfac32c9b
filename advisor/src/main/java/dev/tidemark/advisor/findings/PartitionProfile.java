package dev.tidemark.advisor.findings;

/** What one partition has done. */
public final class PartitionProfile {
  final String name;

  /** How far its events were behind the clock; negative if ahead. */
  final Thinned<Long> offsets = new Thinned<>(64);

  long rows;
  long outOfOrder;
  long highest = Long.MIN_VALUE;
  boolean holdsWatermark;

  /**
   * In the stream's busy time and events, so that a lull of the whole stream is not its silence.
   */
  private long heardAt;

  private long heardAtEvent;
  long longestSilence;
  long eventsInLongestSilence;

  PartitionProfile(String name, boolean declared) {
    this.name = name;
    this.holdsWatermark = declared;
  }

  void add(long time, long offset, long busyTime, long event) {
    endSilence(busyTime, event);
    holdsWatermark = true;
    rows++;
    outOfOrder += time < highest ? 1 : 0;
    highest = Math.max(highest, time);
    if (offsets.wantsNext()) {
      offsets.keep(offset);
    }
  }

  void endSilence(long busyTime, long event) {
    if (holdsWatermark && busyTime - heardAt > longestSilence) {
      longestSilence = busyTime - heardAt;
      eventsInLongestSilence = event - heardAtEvent;
    }
    heardAt = busyTime;
    heardAtEvent = event;
  }

  /** Zero if it has no rows. */
  public long offsetAt(double share) {
    return Diagnosis.quantile(offsets.items(), share);
  }

  public String name() {
    return name;
  }

  public long rows() {
    return rows;
  }

  /** Rows below the partition's own highest earlier time. */
  public long outOfOrder() {
    return outOfOrder;
  }

  public long longestSilenceMillis() {
    return longestSilence;
  }
}
