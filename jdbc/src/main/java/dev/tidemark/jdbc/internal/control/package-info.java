/** The control tables, which keep marks and the history of runs. It is not API. */
@NullMarked
package dev.tidemark.jdbc.internal.control;

import org.jspecify.annotations.NullMarked;
