package dev.tidemark.jdbc.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to load.
 *
 * @param into the name of the target table and of its mark; null for that of the source's table
 * @param overlap a duration or a number, as the cursor needs; null for none
 */
public record LoadSpec(
    String table,
    String cursor,
    List<String> id,
    @Nullable String into,
    @Nullable String overlap,
    int pageRows) {
  public static final int USUAL_PAGE_ROWS = 20_000;
}
