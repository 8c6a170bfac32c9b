/** The inputs and outputs of a job. */
@NullMarked
package dev.tidemark.flink.runner.io;

import org.jspecify.annotations.NullMarked;
