package dev.tidemark.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.Main;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.sql.expr.ExpressionBinder;
import dev.tidemark.sql.expr.Scope;
import dev.tidemark.sql.expr.SqlTypes;
import dev.tidemark.sql.expr.UserFunctions;
import dev.tidemark.sql.syntax.ScriptParser;
import dev.tidemark.sql.syntax.SqlMistake;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.flink.sql.parser.ddl.SqlCreateFunction;
import org.apache.flink.sql.parser.ddl.SqlTableColumn.SqlRegularColumn;
import org.apache.flink.sql.parser.ddl.table.SqlCreateTable;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Holds random expressions to the types and values that real Flink SQL gives them. {@code
 * -Dsql.expression.seeds=2,3} tries others.
 */
@Tag("extended")
class ExpressionAgreementTest {
  private static final String SEEDS = System.getProperty("sql.expression.seeds", "1");
  private static final String FUNCTION =
      "CREATE FUNCTION tagged AS '" + TaggedFunction.class.getName() + "'";
  private static final int ROWS = 150;

  /** Flink compiles a class for each query, and a class has a limit. */
  private static final int PER_QUERY = 60;

  /** Flink's logarithms and angles may differ from machine to machine in the last digit. */
  private static final MathContext COMPARED_DIGITS = new MathContext(14);

  private static final JsonMapper JSON = new JsonMapper();

  @TestFactory
  List<DynamicTest> givesTheTypesAndValuesOfFlink(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path root) throws Exception {
    List<DynamicTest> tests = new ArrayList<>();
    for (String seed : SEEDS.split(",", -1)) {
      tests.addAll(compare(Long.parseLong(seed), Files.createDirectory(root.resolve(seed))));
    }
    return tests;
  }

  private static List<DynamicTest> compare(long seed, Path folder) throws Exception {
    RandomExpressions random = new RandomExpressions(seed);
    List<String> rows = random.rows(ROWS);
    String table =
        "CREATE TABLE cases (%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'json')"
            .formatted(RandomExpressions.COLUMNS, Files.write(folder.resolve("rows.jsonl"), rows));
    String head =
        "SET 'table.local-time-zone' = '%s';\n%s;\n%s;\n"
            .formatted(seed % 2 == 0 ? "UTC" : "Asia/Kolkata", FUNCTION, table);
    List<String> all = random.ofEachForm();
    List<List<String>> groups = new ArrayList<>();
    FlinkSql flink = new FlinkSql(Map.of());
    flink.add(head, folder);
    for (int first = 0; first < all.size(); first += PER_QUERY) {
      List<String> group = all.subList(first, Math.min(all.size(), first + PER_QUERY));
      flink.add(
          select(group, "CAST(%s AS STRING)"), folder.resolve(groups.size() + ".flink.jsonl"));
      groups.add(group);
    }
    flink.run();

    TableEnvironment planner = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    planner.executeSql(FUNCTION);
    planner.executeSql(table);
    List<DynamicTest> tests = new ArrayList<>();
    for (int number = 0; number < groups.size(); number++) {
      List<String> group = groups.get(number);
      List<?> flinkTypes =
          planner.sqlQuery(select(group, "%s")).getResolvedSchema().getColumnDataTypes();
      List<JsonNode> flinks = read(folder.resolve(number + ".flink.jsonl"));
      List<JsonNode> ours =
          run(head + select(group, "CAST(%s AS STRING)"), folder.resolve(number + ".sql"));
      for (int i = 0; i < group.size(); i++) {
        int column = i + 1;
        tests.add(
            DynamicTest.dynamicTest(
                "seed " + seed + ": " + group.get(i),
                () -> {
                  DataType type = typeOf(group.get(column - 1), table);
                  assertThat(type).hasToString(withoutLengths(flinkTypes.get(column).toString()));
                  for (int row = 0; row < ROWS; row++) {
                    assertThat(value(ours.get(row), column, type))
                        .as("%s on %s", group.get(column - 1), rows.get(row))
                        .isEqualTo(value(flinks.get(row), column, type));
                  }
                }));
      }
    }
    return tests;
  }

  private static String select(List<String> expressions, String form) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> form.formatted(expressions.get(i)) + " AS e" + (i + 1))
        .collect(Collectors.joining(",\n", "SELECT id,\n", "\nFROM cases"));
  }

  private static DataType typeOf(String expression, String table) {
    List<SqlNode> script = ScriptParser.parse(FUNCTION + ";" + table + "; SELECT " + expression);
    UserFunctions functions = new UserFunctions();
    functions.declare((SqlCreateFunction) script.get(0));
    Map<String, Expression> columns = new HashMap<>();
    for (SqlNode each : ((SqlCreateTable) script.get(1)).getColumnList()) {
      SqlRegularColumn column = (SqlRegularColumn) each;
      String name = column.getName().getSimple();
      columns.put(
          name,
          new Expression.ColumnRef(
              columns.size(), Column.nullable(name, SqlTypes.of(column.getType()))));
    }
    Scope scope =
        new Scope() {
          @Override
          public Expression column(SqlIdentifier name) {
            return columns.get(name.getSimple());
          }

          @Override
          public SqlMistake unknownColumn(SqlIdentifier name) {
            return new SqlMistake(name, "unknown");
          }
        };
    return new ExpressionBinder(ZoneOffset.UTC, functions)
        .bind(((SqlSelect) script.get(2)).getSelectList().get(0), scope)
        .dataType();
  }

  private static List<JsonNode> run(String script, Path file) throws IOException {
    Path output = Path.of(file + ".jsonl");
    Files.writeString(file, script);
    assertThat(
            Main.execute("run", "--job", file.toString(), "--out", output.toString(), "--strict"))
        .as("the status of %s", file)
        .isZero();
    return read(output);
  }

  private static List<JsonNode> read(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(JSON::readTree)
        .sorted(Comparator.comparingInt(row -> row.get("id").asInt()))
        .toList();
  }

  /** Tidemark has one type for all texts, and every type of its takes nulls. */
  private static String withoutLengths(String type) {
    return type.replace(" NOT NULL", "").replaceAll("(VAR)?CHAR\\(\\d+\\)", "STRING");
  }

  private static String value(JsonNode row, int column, DataType type) {
    JsonNode value = row.get("e" + column);
    return type.kind().isFloatingPoint() && !value.isNull()
        ? new BigDecimal(value.asString()).round(COMPARED_DIGITS).stripTrailingZeros().toString()
        : value.toString();
  }
}
