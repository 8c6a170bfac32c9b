/** The steps of a job, and how rows and watermarks travel between them. */
@NullMarked
package dev.tidemark.engine.internal.stage;

import org.jspecify.annotations.NullMarked;
