/** {@code tidemark watch} and {@code offsets}. */
@NullMarked
package dev.tidemark.cli.topics;

import org.jspecify.annotations.NullMarked;
