package dev.tidemark.core;

/**
 * What a {@link LateEventHandler} has decided, as of one moment.
 *
 * @param acceptedCount events within the allowed lateness
 * @param droppedCount events beyond it
 * @param averageLatenessMs the mean over the accepted events, or 0 if there are none
 */
public record LateEventStats(long acceptedCount, long droppedCount, double averageLatenessMs) {}
