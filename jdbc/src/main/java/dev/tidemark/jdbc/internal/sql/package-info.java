/** Tables, whichever of the two databases they are in. It is not API. */
@NullMarked
package dev.tidemark.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
