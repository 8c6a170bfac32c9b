/** {@code tidemark load} and its subcommands. */
@NullMarked
package dev.tidemark.cli.load;

import org.jspecify.annotations.NullMarked;
