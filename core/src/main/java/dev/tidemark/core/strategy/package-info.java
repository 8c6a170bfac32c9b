/** How a partition's watermark is estimated: strategies, their text form and their policies. */
@NullMarked
package dev.tidemark.core.strategy;

import org.jspecify.annotations.NullMarked;
