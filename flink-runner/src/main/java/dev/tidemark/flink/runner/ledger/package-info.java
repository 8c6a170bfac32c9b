/** Books each row once, wherever its fate was decided. */
@NullMarked
package dev.tidemark.flink.runner.ledger;

import org.jspecify.annotations.NullMarked;
