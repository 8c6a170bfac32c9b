/** The process as its user sees it: its streams, its signals and its exit status. */
@NullMarked
package dev.tidemark.cli.terminal;

import org.jspecify.annotations.NullMarked;
