/** The incremental loader behind {@code tidemark load}. It is not API. */
@NullMarked
package dev.tidemark.jdbc.internal;

import org.jspecify.annotations.NullMarked;
