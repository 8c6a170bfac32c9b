/**
 * Files and pipes as sources of events; start with {@link dev.tidemark.formats.InputFiles}. This
 * module serves the command line, and is not API.
 */
@NullMarked
package dev.tidemark.formats;

import org.jspecify.annotations.NullMarked;
