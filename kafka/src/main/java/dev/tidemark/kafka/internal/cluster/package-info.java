/** Reaching a cluster, and reading a topic's offsets from it. Not API. */
@NullMarked
package dev.tidemark.kafka.internal.cluster;

import org.jspecify.annotations.NullMarked;
