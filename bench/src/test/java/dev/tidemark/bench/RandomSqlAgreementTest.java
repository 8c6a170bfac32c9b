package dev.tidemark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random queries against real Flink SQL. {@code -Dsql.seeds=7,8,9} chooses other seeds, and {@code
 * -Dsql.queries=100} how many queries each seed makes.
 */
@Tag("extended")
class RandomSqlAgreementTest {
  private static final String SEEDS = System.getProperty("sql.seeds", "1,2");
  private static final int QUERIES = Integer.getInteger("sql.queries", 17);

  @TestFactory
  List<DynamicTest> givesTheRowsOfFlink(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path root)
      throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String seed : SEEDS.split(",", -1)) {
      Path folder = Files.createDirectories(root.resolve(seed));
      Dice dice = new Dice(Long.parseLong(seed));
      boolean zoned = Long.parseLong(seed) % 2 == 0;
      String tables = RandomTables.write(folder, dice, zoned);
      Map<String, String> queries = new LinkedHashMap<>();
      for (int number = 0; number < QUERIES; number++) {
        queries.put(
            "seed" + seed + "_query" + number, new RandomQuery(dice, number, zoned).script());
      }
      SqlComparison.tests(folder, tables, queries).forEach(tests::add);
    }
    return tests;
  }
}
