/** {@code tidemark tune} and {@code audit}. */
@NullMarked
package dev.tidemark.cli.advice;

import org.jspecify.annotations.NullMarked;
