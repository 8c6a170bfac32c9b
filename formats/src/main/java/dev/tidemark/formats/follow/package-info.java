/** Follows a growing log through its rotations, and finds its files again after a restart. */
@NullMarked
package dev.tidemark.formats.follow;

import org.jspecify.annotations.NullMarked;
