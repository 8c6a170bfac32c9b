/** Files and pipes as UTF-8 bytes: unpacked, transcoded, followed, and previewed before reading. */
@NullMarked
package dev.tidemark.formats.bytes;

import org.jspecify.annotations.NullMarked;
