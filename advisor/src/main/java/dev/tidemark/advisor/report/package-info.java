/** Advice as words, fields, settings and a page. */
@NullMarked
package dev.tidemark.advisor.report;

import org.jspecify.annotations.NullMarked;
