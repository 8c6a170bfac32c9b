/**
 * Reads a topic as a Flink source, by the embedded engine's rules.
 *
 * <p>Flink's own Kafka source keeps neither a topic's id nor leader epochs, ends a bounded read
 * past an open transaction, and cannot tell a silent partition from one that is held up.
 */
@NullMarked
package dev.tidemark.flink.runner.topic;

import org.jspecify.annotations.NullMarked;
