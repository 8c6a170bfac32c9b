/** Results, the side output and watermarks as CSV, JSON Lines or an aligned table. */
@NullMarked
package dev.tidemark.formats.output;

import org.jspecify.annotations.NullMarked;
