/** Real Kafka brokers on the loopback interface, and a stream to try them with. Not published. */
@NullMarked
package dev.tidemark.sandbox;

import org.jspecify.annotations.NullMarked;
