/** A demo on a real Kafka broker. */
@NullMarked
package dev.tidemark.sandbox;

import org.jspecify.annotations.NullMarked;
