/** The vocabulary of a job: its windows, its aggregates and the ledger that accounts for it. */
@NullMarked
package dev.tidemark.job;

import org.jspecify.annotations.NullMarked;
