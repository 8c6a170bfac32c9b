/** Reading a topic as a stream of rows. Not API. */
@NullMarked
package dev.tidemark.kafka.internal.source;

import org.jspecify.annotations.NullMarked;
