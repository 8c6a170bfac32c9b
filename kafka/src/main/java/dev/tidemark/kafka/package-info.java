/** Kafka topics as inputs and outputs of a job, and watermarks for a consumer loop of your own. */
@NullMarked
package dev.tidemark.kafka;

import org.jspecify.annotations.NullMarked;
