/** Finds out how a column writes its times, and reads them. */
@NullMarked
package dev.tidemark.formats.time;

import org.jspecify.annotations.NullMarked;
