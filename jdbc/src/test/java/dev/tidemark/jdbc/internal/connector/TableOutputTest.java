package dev.tidemark.jdbc.internal.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.DatabaseTable;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.testkit.Databases;
import dev.tidemark.testkit.Databases.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableOutputTest {
  private static final Column SHOP = Column.nullable("shop", Type.STRING);
  private static final Column TOTAL = Column.nullable("total", Type.NUMBER);
  private static final TableLayout TOTALS = OpenTable.layout(List.of(0), SHOP, TOTAL);

  @TempDir Path folder;

  @AfterAll
  static void dropDatabases() throws SQLException {
    Databases.dropAll();
  }

  /** The rows as the connector reads them back. */
  private static List<List<Object>> read(String url, String name, TableLayout layout) {
    try (Source source = TableInputTest.open(url, name, layout.schema(), false)) {
      return TableInputTest.rows(TableInputTest.read(source));
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyTypeComesBackAsItWasWritten(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    TableLayout layout =
        OpenTable.layout(
            List.of(0, 1),
            Column.notNull("select", Type.INSTANT),
            Column.notNull("a \"b\" `c`?", Type.STRING),
            Column.nullable("local", Type.TIMESTAMP),
            Column.nullable("day", Type.DATE),
            Column.nullable("clock", Type.TIME),
            Column.nullable("exact", DataType.decimal(38, 10)),
            Column.nullable("price", DataType.decimal(8, 2)),
            Column.nullable("big", Type.BIGINT),
            Column.nullable("small", Type.FLOAT),
            Column.nullable("ratio", Type.DOUBLE),
            Column.nullable("flag", Type.BOOLEAN),
            Column.nullable("blob", Type.BYTES));
    Object[] full = {
      4_102_444_800_123L,
      "Nîmes \uD83D\uDE00 '\\",
      -1L,
      19_000L,
      86_399_999L,
      new BigDecimal("1234567890123456789012345678.0123456789"),
      new BigDecimal("12.50"),
      Long.MIN_VALUE,
      (double) 0.1f,
      0.1 + 0.2,
      true,
      ByteBuffer.wrap(new byte[] {0, -1, '\\'})
    };
    Object[] empty = Arrays.copyOf(new Object[] {0L, ""}, full.length);

    for (int run = 0; run < 2; run++) {
      try (OpenTable table = new OpenTable(url, "Order \"totals\"", layout)) {
        table.insert(full).insert(empty);
      }
    }

    assertThat(read(url, "Order \"totals\"", layout))
        .containsExactlyInAnyOrder(Arrays.asList(full), Arrays.asList(empty));
  }

  @ParameterizedTest
  @EnumSource
  void aRecomputedSessionReplacesThoseOfItsKeyWithinIt(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    TableLayout layout =
        OpenTable.layout(
            List.of(0, 1, 2),
            Column.notNull("window_start", Type.INSTANT),
            Column.notNull("window_end", Type.INSTANT),
            SHOP,
            Column.notNull("n", Type.BIGINT));
    try (OpenTable table = new OpenTable(url, "visits", layout)) {
      for (String shop : Arrays.asList("a", "A", null)) {
        table
            .insert(1000L, 1500L, shop, 1L)
            .insert(2001L, 3000L, shop, 2L)
            .insert(3001L, 4000L, shop, 3L);
      }
    }

    try (OpenTable table = OpenTable.forRepair(url, "visits", layout)) {
      table.insert(1000L, 3000L, "a", 4L).insert(2001L, 4000L, null, 6L);
    }

    assertThat(read(url, "visits", layout))
        .extracting(row -> row.get(2) + " " + row.get(3))
        .containsExactlyInAnyOrder("a 4", "a 3", "A 1", "A 2", "A 3", "null 1", "null 6");
  }

  @ParameterizedTest
  @EnumSource
  void keysThatLookAlikeStayApart(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    List<String> keys =
        Arrays.asList(null, "", " ", "a", "A", "a ", "ä", "x".repeat(700) + 1, "x".repeat(700) + 2);
    TableLayout layout = OpenTable.layout(List.of(0), SHOP, Column.nullable("n", Type.BIGINT));
    for (long run = 0; run < 2; run++) {
      try (OpenTable table = new OpenTable(url, "totals", layout)) {
        for (String key : keys) {
          table.insert(key, run);
        }
      }
    }
    assertThat(read(url, "totals", layout))
        .containsExactlyInAnyOrderElementsOf(
            keys.stream().map(key -> Arrays.<Object>asList(key, 1L)).toList());
  }

  @ParameterizedTest
  @EnumSource
  void anOrdinaryIndexServesKeysOfAnyLength(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    Databases.execute(
        url,
        "CREATE TABLE totals (since BIGINT, shop TEXT"
            + (kind == Kind.MARIADB ? " COLLATE utf8mb4_nopad_bin" : "")
            + ", n BIGINT)",
        "CREATE INDEX by_time ON totals (since)");
    TableLayout layout =
        OpenTable.layout(
            List.of(0, 1),
            Column.notNull("since", Type.BIGINT),
            SHOP,
            Column.nullable("n", Type.BIGINT));
    String key =
        new Random(1).ints(5_000).mapToObj(Integer::toHexString).collect(Collectors.joining());
    for (long run = 0; run < 2; run++) {
      try (OpenTable table = new OpenTable(url, "totals", layout)) {
        table.insert(0L, key + 1, run).insert(0L, key + 2, run);
      }
    }
    assertThat(Databases.rows(url, "SELECT n FROM totals")).containsExactly("[1]", "[1]");
  }

  @ParameterizedTest
  @EnumSource
  void aNulIsKeptOrShown(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    OpenTable table = new OpenTable(url, "totals", TOTALS);
    try (table) {
      table.insert("a\0b", null).insert("a\0c", null);
    }
    String nul = kind == Kind.POSTGRES ? "\u2400" : "\0";
    assertThat(read(url, "totals", TOTALS))
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrder("a" + nul + "b", "a" + nul + "c");
    assertThat(table.warnings).hasSize(kind == Kind.POSTGRES ? 1 : 0);
  }

  @ParameterizedTest
  @EnumSource
  void aTableThatDoesNotFitIsRefused(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    String exact = "shop VARCHAR(20)" + (kind == Kind.MARIADB ? " COLLATE utf8mb4_nopad_bin" : "");
    String loose =
        switch (kind) {
          case SQLITE -> "TEXT COLLATE NOCASE";
          case POSTGRES -> "CHAR(20)";
          default -> "VARCHAR(20) COLLATE utf8mb4_bin";
        };
    Map<String, String> problems =
        Map.of(
            exact + " PRIMARY KEY", "has no column 'total'",
            exact + ", total NUMERIC", "has no key on shop",
            exact + " PRIMARY KEY, total NUMERIC, owner INT NOT NULL", "'owner' is NOT NULL",
            exact + " PRIMARY KEY, total NUMERIC UNIQUE", "keeps total unique",
            exact + " PRIMARY KEY, total " + (kind == Kind.POSTGRES ? "BYTEA" : "BLOB"),
                "'total' has the type",
            "shop " + loose + " PRIMARY KEY, total NUMERIC",
                "differ in case, accents or trailing spaces");
    for (Map.Entry<String, String> problem : problems.entrySet()) {
      Databases.execute(
          url, "DROP TABLE IF EXISTS totals", "CREATE TABLE totals (" + problem.getKey() + ")");
      assertThatThrownBy(() -> new OpenTable(url, "totals", TOTALS))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining(problem.getValue());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRejectedRowIsNamedAndWaitsWithTheCheckpoint(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    Databases.execute(url, "CREATE TABLE totals (shop VARCHAR(20), total INT CHECK (total < 100))");
    DatabaseTable address = new DatabaseTable(url, "totals", Duration.ZERO);
    TableLayout layout = OpenTable.layout(List.of(), SHOP, TOTAL);
    OpenTable table = new OpenTable(address, layout, folder, null);
    byte[] position =
        table
            .insert("lyon", new BigDecimal("1.00"))
            .insert("nice", new BigDecimal(500))
            .insert("metz", BigDecimal.TEN)
            .checkpoint();
    table.confirm();

    assertThatThrownBy(table::close)
        .hasMessageContainingAll("'totals'", "shop 'nice'", "nothing is lost");

    Databases.execute(
        url, "DROP TABLE totals", "CREATE TABLE totals (shop VARCHAR(20), total INT)");
    new OpenTable(address, layout, folder, position).close();
    assertThat(Databases.rows(url, "SELECT total FROM totals ORDER BY 1"))
        .containsExactly("[1]", "[10]", "[500]");
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void roundingIsAWarningButInAKeyAnError(Kind kind) throws Exception {
    String url = Databases.create(kind, folder);
    Databases.execute(
        url, "CREATE TABLE totals (since TIMESTAMP(0) PRIMARY KEY, total NUMERIC(8, 2))");
    TableLayout layout = OpenTable.layout(List.of(0), Column.notNull("since", Type.INSTANT), TOTAL);
    OpenTable table = new OpenTable(url, "totals", layout);
    table.insert(5_000L, new BigDecimal("1.005")).checkpoint();
    assertThat(table.warnings).singleElement().asString().contains("rounds values such as 1.005");
    assertThatThrownBy(table.insert(5_500L, BigDecimal.ONE)::close)
        .hasMessageContaining("the key column 'since' would round");
  }

  @Test
  void noMessageHasThePassword() throws Exception {
    String url =
        Databases.create(Kind.POSTGRES, folder)
            .replace("user=postgres", "user=guarded&password=hunter2");
    assertThatThrownBy(() -> new OpenTable(url, "totals", TOTALS))
        .hasMessageContaining("check the address")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThat(new DatabaseTable(url, "totals", Duration.ZERO).toString())
        .doesNotContain("hunter2");
    assertThat(DatabaseTable.shown("jdbc:mysql://me:hunter2@host:3306/shop"))
        .isEqualTo("jdbc:mysql://host:3306/shop");
  }

  @Test
  void aFileThatIsNoDatabaseIsAMistakenPath() throws Exception {
    Path text = Files.writeString(folder.resolve("in.csv"), "t,k\n1,a\n".repeat(100));

    assertThatThrownBy(() -> new OpenTable("jdbc:sqlite:" + text, "totals", TOTALS))
        .hasMessageContainingAll("not a database", "check the path");
  }
}
