/** JMH benchmarks of the hot paths. */
@NullMarked
package dev.tidemark.bench.micro;

import org.jspecify.annotations.NullMarked;
