/** What the Flink runner needs of this module. It is not for users. */
@NullMarked
package dev.tidemark.flink.internal;

import org.jspecify.annotations.NullMarked;
