/** Real servers on this machine, for tests, benchmarks and the demo. */
@NullMarked
package dev.tidemark.testkit;

import org.jspecify.annotations.NullMarked;
