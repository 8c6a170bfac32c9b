/**
 * Decides what a changed job can keep of a checkpoint. It compares the two jobs' descriptions, and
 * either refuses, or gives the migration by which a runner reads the old state.
 */
@NullMarked
package dev.tidemark.engine.internal.change;

import org.jspecify.annotations.NullMarked;
