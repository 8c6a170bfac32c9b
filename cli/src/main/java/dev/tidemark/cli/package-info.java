/** The {@code tidemark} command: options in, wiring, text out. */
@NullMarked
package dev.tidemark.cli;

import org.jspecify.annotations.NullMarked;
