/** What a job needs to compute one range of windows, and which range a loss has harmed. */
@NullMarked
package dev.tidemark.job.internal.range;

import org.jspecify.annotations.NullMarked;
