package dev.tidemark.monitor;

import java.time.Duration;

/**
 * When alerts are raised.
 *
 * @param stall how long a watermark may stand still; also the time over which losses count as
 *     recent
 * @param replicationLag how many records a leader may have above the high watermark
 * @param transaction how long a transaction may pin the last stable offset
 */
public record Thresholds(
    Duration stall, double lateShare, long replicationLag, Duration transaction) {}
