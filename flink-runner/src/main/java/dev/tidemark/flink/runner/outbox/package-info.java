/**
 * Writes to a topic exactly once, however long the job is down.
 *
 * <p>Flink's own Kafka sink keeps results in an open transaction until their checkpoint completes,
 * and loses them if the broker aborts that transaction first. Here they wait in files beside the
 * checkpoints, and go to the topic afterwards, in a short transaction that can be tried again.
 */
@NullMarked
package dev.tidemark.flink.runner.outbox;

import org.jspecify.annotations.NullMarked;
