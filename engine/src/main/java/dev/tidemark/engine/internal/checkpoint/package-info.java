/** Checkpoints on disk: their format, and the folder that holds them. */
@NullMarked
package dev.tidemark.engine.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
