/** Durable high-water marks for batch jobs. Start at {@link dev.tidemark.jdbc.HighWaterMarks}. */
@NullMarked
package dev.tidemark.jdbc;

import org.jspecify.annotations.NullMarked;
