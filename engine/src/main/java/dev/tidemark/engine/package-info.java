/**
 * The embedded engine for events of your own type. Start with {@link dev.tidemark.engine.Pipeline}.
 */
@NullMarked
package dev.tidemark.engine;

import org.jspecify.annotations.NullMarked;
