/** Small programs that each show one part of the library or the engine. */
@NullMarked
package dev.tidemark.examples;

import org.jspecify.annotations.NullMarked;
