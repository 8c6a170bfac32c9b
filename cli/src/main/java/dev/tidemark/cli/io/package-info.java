/** Opens the inputs and outputs that options name, and reports on them. */
@NullMarked
package dev.tidemark.cli.io;

import org.jspecify.annotations.NullMarked;
