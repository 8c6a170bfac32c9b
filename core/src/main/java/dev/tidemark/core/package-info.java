/**
 * Event-time watermarks. A watermark W says that no event with a time below W is expected.
 *
 * <p>Start with {@link dev.tidemark.core.WatermarkGenerator}. Event time is milliseconds since the
 * epoch throughout, and arithmetic on it saturates.
 */
@NullMarked
package dev.tidemark.core;

import org.jspecify.annotations.NullMarked;
