/** What is wrong with a stream, told from statistics of bounded size. */
@NullMarked
package dev.tidemark.advisor.findings;

import org.jspecify.annotations.NullMarked;
