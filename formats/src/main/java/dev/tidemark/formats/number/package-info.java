/** Finds out how a column writes its numbers, and reads them exactly. */
@NullMarked
package dev.tidemark.formats.number;

import org.jspecify.annotations.NullMarked;
