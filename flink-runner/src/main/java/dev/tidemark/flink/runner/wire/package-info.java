/** What travels between the operators of a job, and how it is addressed. */
@NullMarked
package dev.tidemark.flink.runner.wire;

import org.jspecify.annotations.NullMarked;
