/**
 * A job as immutable data: its inputs, stages and outputs, and the columns that each stream
 * carries.
 */
@NullMarked
package dev.tidemark.job.internal.plan;

import org.jspecify.annotations.NullMarked;
