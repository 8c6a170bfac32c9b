/** Cuts bytes into records and finds the wanted fields in each, for every text format. */
@NullMarked
package dev.tidemark.formats.records;

import org.jspecify.annotations.NullMarked;
