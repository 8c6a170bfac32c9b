/** The window operators. */
@NullMarked
package dev.tidemark.engine.internal.window;

import org.jspecify.annotations.NullMarked;
