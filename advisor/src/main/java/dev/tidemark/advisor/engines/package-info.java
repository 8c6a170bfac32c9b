/** When Flink, Kafka Streams and Spark close a window, and which rows that loses. */
@NullMarked
package dev.tidemark.advisor.engines;

import org.jspecify.annotations.NullMarked;
