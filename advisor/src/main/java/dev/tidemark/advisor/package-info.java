/**
 * Which delay to use, and what other engines lose. This module serves the command line, and is not
 * API.
 */
@NullMarked
package dev.tidemark.advisor;

import org.jspecify.annotations.NullMarked;
