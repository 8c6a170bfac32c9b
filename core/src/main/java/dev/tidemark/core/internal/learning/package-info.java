/**
 * What the adaptive strategies learn with. Everything here is deterministic and bounded in size.
 */
@NullMarked
package dev.tidemark.core.internal.learning;

import org.jspecify.annotations.NullMarked;
