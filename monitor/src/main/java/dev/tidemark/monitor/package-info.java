/** A running job's status: what holds its watermark, alerts, metrics and a live page. Not API. */
@NullMarked
package dev.tidemark.monitor;

import org.jspecify.annotations.NullMarked;
