/** Benchmarks of whole processes, each beside its peer in the same run. */
@NullMarked
package dev.tidemark.bench;

import org.jspecify.annotations.NullMarked;
