/**
 * A job as data, the batches that events travel in, and the interfaces between sources, the engine
 * and sinks. Not API: anything here may change in any release.
 */
@NullMarked
package dev.tidemark.job.internal;

import org.jspecify.annotations.NullMarked;
