package dev.tidemark.kafka.internal.cluster;

import java.util.List;

/**
 * The offsets of all of a topic's partitions, in order.
 *
 * @param id differs between a topic and one that was made later with the same name
 * @param askedAtMillis by the monotonic clock; each offset is from this moment or later
 */
public record TopicOffsets(String id, List<PartitionOffsets> partitions, long askedAtMillis) {}
