/** Runs a job over batches of events. Not API: anything here may change in any release. */
@NullMarked
package dev.tidemark.engine.internal;

import org.jspecify.annotations.NullMarked;
