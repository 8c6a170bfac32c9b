/** Tidemark's strategies for Flink jobs. Start at {@link dev.tidemark.flink.FlinkWatermarks}. */
@NullMarked
package dev.tidemark.flink;

import org.jspecify.annotations.NullMarked;
