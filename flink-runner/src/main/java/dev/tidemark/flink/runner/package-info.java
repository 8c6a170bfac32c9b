/** Translates a job into Flink's operators, and sees it through on a cluster. None of it is API. */
@NullMarked
package dev.tidemark.flink.runner;

import org.jspecify.annotations.NullMarked;
