/** The stages of a job, as operators on Flink's keyed state and timers. */
@NullMarked
package dev.tidemark.flink.runner.stage;

import org.jspecify.annotations.NullMarked;
