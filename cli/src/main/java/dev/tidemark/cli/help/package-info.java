/** What {@code --help} and {@code --help-all} print. */
@NullMarked
package dev.tidemark.cli.help;

import org.jspecify.annotations.NullMarked;
