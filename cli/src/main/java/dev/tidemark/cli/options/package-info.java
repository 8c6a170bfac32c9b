/** The options that several commands share, and their checks. */
@NullMarked
package dev.tidemark.cli.options;

import org.jspecify.annotations.NullMarked;
