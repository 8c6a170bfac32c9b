/** What the command hands to a runner that it is built without. It is not API. */
@NullMarked
package dev.tidemark.cli.cluster;

import org.jspecify.annotations.NullMarked;
