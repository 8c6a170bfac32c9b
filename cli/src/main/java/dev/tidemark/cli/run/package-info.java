/** {@code tidemark run}, and job files. */
@NullMarked
package dev.tidemark.cli.run;

import org.jspecify.annotations.NullMarked;
