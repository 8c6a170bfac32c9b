/** Writing to topics, with or without transactions. Not API. */
@NullMarked
package dev.tidemark.kafka.internal.sink;

import org.jspecify.annotations.NullMarked;
