/** Helpers that Tidemark's modules share. Not API: anything here may change in any release. */
@NullMarked
package dev.tidemark.core.internal;

import org.jspecify.annotations.NullMarked;
