package dev.tidemark.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The races' queries, and queries as people write them, against real Flink SQL. */
@Tag("extended")
class AuctionSqlAgreementTest {
  private static final int EVENTS = 5000;

  @TestFactory
  Stream<DynamicTest> givesTheRowsOfFlink(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    for (String name : SqlScripts.AUCTION_QUERIES) {
      queries.put(name, SqlScripts.text(name));
    }
    String[] everyday = SqlScripts.text("everyday").split("(?m)^-- name: ", -1);
    for (int i = 1; i < everyday.length; i++) {
      String[] nameAndText = everyday[i].split("\n", 2);
      queries.put(nameAndText[0], nameAndText[1]);
    }
    return SqlComparison.tests(
        folder, SqlScripts.text("auctions", AuctionStream.file(folder, EVENTS)), queries);
  }
}
