/** Flat storage for keys and aggregates. */
@NullMarked
package dev.tidemark.engine.internal.state;

import org.jspecify.annotations.NullMarked;
