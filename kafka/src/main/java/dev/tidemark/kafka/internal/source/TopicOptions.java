package dev.tidemark.kafka.internal.source;

import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to read a topic.
 *
 * @param untilEnd whether to stop at its present end, as a replay
 * @param maxDrift how far in event time a partition may run ahead of the slowest; null for any way
 * @param idleTimeout the job's, after which a silent partition no longer holds the others back
 * @param maxFuture the job's, beyond which a row does not put its partition ahead
 */
public record TopicOptions(
    TopicAddress address,
    ClientSettings settings,
    StartPosition start,
    boolean untilEnd,
    boolean readsCommitted,
    @Nullable Duration maxDrift,
    @Nullable Duration idleTimeout,
    @Nullable Duration maxFuture)
    implements Serializable {}
