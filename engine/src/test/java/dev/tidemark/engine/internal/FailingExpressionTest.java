package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.TypedRun.Aside;
import dev.tidemark.engine.internal.TypedRun.Row;
import dev.tidemark.engine.internal.stage.Deadlines;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.data.BooleanVector;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Evaluator;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.expr.Loop;
import dev.tidemark.job.internal.expr.ScalarFunction;
import dev.tidemark.job.internal.expr.UnreadableRowException;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailingExpressionTest {
  private static final long DELAY = 20;
  private static final long WINDOW = 100;
  private static final Column[] COLUMNS = {
    Column.nullable("key", Type.BIGINT),
    Column.nullable("a", Type.BIGINT),
    Column.nullable("b", Type.BIGINT)
  };
  private static final Node.Input INPUT =
      TypedRun.input(WatermarkStrategy.bounded(Duration.ofMillis(DELAY)), COLUMNS);

  /** Whether a number is odd. It fails on multiples of the divisor, and may take runs. */
  private record IsOdd(long divisor) implements ScalarFunction {
    @Override
    public DataType resultType() {
      return DataType.BOOLEAN;
    }

    @Override
    public Evaluator newEvaluator(List<Expression> arguments) {
      Loop loop =
          (values, rows, result) -> {
            for (int i = 0; i < rows.size(); i++) {
              long value = ((LongVector) values[0]).get(rows.row(i));
              if (value % divisor == 0) {
                throw new UnreadableRowException("bad " + value);
              }
              ((BooleanVector) result).set(rows.row(i), value % 2 != 0);
            }
          };
      return loop.over(arguments, Type.BOOLEAN);
    }
  }

  private static Expression isOdd(Node input, int column, long divisor) {
    return Expression.call(new IsOdd(divisor), Expression.column(input.schema(), column));
  }

  private static Node project(String id, String kind, Node input, int column, long divisor) {
    List<Expression> columns = new ArrayList<>(TypedRun.columnsOf(input));
    columns.add(isOdd(input, column, divisor));
    return new StatelessNode.Project(
        id,
        kind,
        input,
        input.schema().plus(List.of(Column.nullable("odd", Type.BOOLEAN))),
        columns);
  }

  /** Keeps the rows with an odd a, computes something from b, and counts them. */
  private static WindowNode counts(Node input, long divisor) {
    Node kept = new StatelessNode.Filter("where", input, List.of(isOdd(input, 1, divisor)));
    return TypedRun.counts("counts", project("hidden", "", kept, 2, divisor), WINDOW);
  }

  private static List<Row> rows(Random dice) {
    return IntStream.range(0, 1500)
        .mapToObj(
            i ->
                Row.of(
                    i - dice.nextInt(dice.nextInt(60) == 0 ? 200 : 20),
                    dice.nextLong(4),
                    dice.nextLong(10_000),
                    dice.nextLong(10_000)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 3, 37, 501})
  void aFailingRowIsMalformedWithItsNumberAndTheWatermarkThatItMet(long divisor) {
    Random dice = new Random(divisor);
    List<Row> rows = rows(dice);
    TypedRun run = TypedRun.bothWays(rows, dice, counts(INPUT, divisor));

    List<Aside> malformed = new ArrayList<>();
    long watermark = Long.MIN_VALUE;
    long counted = 0;
    for (int number = 1; number <= rows.size(); number++) {
      Row row = rows.get(number - 1);
      int column = row.longAt(1) % divisor == 0 ? 1 : 2;
      boolean isKept = row.longAt(1) % 2 != 0;
      if (column == 1 || (isKept && row.longAt(2) % divisor == 0)) {
        String detail = "line " + number + ": bad " + row.longAt(column);
        malformed.add(
            new Aside(
                SetAsideReason.MALFORMED,
                number,
                column == 1 ? "where" : "counts",
                watermark,
                detail,
                "" + number));
      } else if (isKept && (Math.floorDiv(row.time(), WINDOW) + 1) * WINDOW > watermark) {
        counted++;
      }
      watermark = Math.max(watermark, row.time() - DELAY);
    }
    assertThat(malformed).isNotEmpty();
    assertThat(run.setAside)
        .filteredOn(row -> row.reason() == SetAsideReason.MALFORMED)
        .isEqualTo(malformed);
    assertThat(run.engine.ledger().malformed()).isEqualTo(malformed.size());
    assertThat(run.engine.ledger().counted()).isEqualTo(counted);
    assertThat(run.results.get(0).stream().mapToLong(result -> (Long) result.get(3)).sum())
        .isEqualTo(counted);
  }

  @Test
  void branchesAndABudgetGiveTheSameForEveryBatchSize() {
    Node input = TypedRun.input(WatermarkStrategy.parse("budget:5%"), COLUMNS);
    for (int seed = 0; seed < 10; seed++) {
      Random dice = new Random(seed);
      TypedRun run =
          TypedRun.bothWays(
              rows(dice), dice, counts(input, 37), project("all", "select", input, 2, 41));

      assertThat(run.setAside)
          .hasSize((int) (run.engine.ledger().lost() + run.engine.ledger().partial()));
      assertThat(run.setAside)
          .anyMatch(
              row ->
                  row.reason() == SetAsideReason.PARTIAL
                      && row.detail().matches(".*bad \\d+; it is counted in another stage"));
    }
  }

  @Test
  void aRowThatIsLateInOneBranchAndFailsInAnotherIsLate() {
    List<Row> rows = List.of(Row.of(500, 0L, 1L, 1L), Row.of(0, 0L, 1L, 41L));
    TypedRun run =
        TypedRun.bothWays(
            rows, new Random(0), counts(INPUT, 37), project("all", "select", INPUT, 2, 41));

    assertThat(run.setAside)
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.reason()).isEqualTo(SetAsideReason.LATE);
              assertThat(row.detail()).contains("its window closed").doesNotContain("counted");
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void aStrictRunWritesNothingAfterTheFailingRow(int batchSize) {
    List<Row> rows = LongStream.rangeClosed(1, 200).mapToObj(i -> Row.of(i, 0L, 1L, i)).toList();
    TypedRun run =
        new TypedRun(
            true,
            project("first", "select", INPUT, 1, 1000),
            project("second", "select", INPUT, 2, 50));

    assertThatThrownBy(() -> run.feed(rows, () -> batchSize, () -> false))
        .isInstanceOf(TidemarkException.class)
        .hasMessageStartingWith("line 50: bad 50; mend the row");
    assertThat(run.results.get(0)).hasSize(50);
    assertThat(run.results.get(1)).hasSize(49);
  }

  @Test
  void aFailedResultIsSetAsideAndCountedApartFromTheLedger() {
    Random dice = new Random(0);
    Node counts = TypedRun.counts("counts", INPUT, WINDOW);
    TypedRun run =
        TypedRun.bothWays(rows(dice), dice, counts, project("rates", "select", counts, 3, 3));

    List<List<Object>> failed =
        run.results.get(0).stream().filter(result -> (Long) result.get(3) % 3 == 0).toList();
    List<Aside> setAside =
        run.setAside.stream().filter(row -> row.reason() == SetAsideReason.MALFORMED).toList();
    assertThat(setAside)
        .isNotEmpty()
        .hasSameSizeAs(failed)
        .allMatch(row -> row.number() == 0 && row.stage().equals("rates"));
    assertThat(setAside.get(0).text())
        .startsWith("window_start=19")
        .endsWith("key=" + failed.get(0).get(2) + ", count_rows=" + failed.get(0).get(3));
    assertThat(run.results.get(1)).hasSize(run.results.get(0).size() - failed.size());
    assertThat(run.engine.report().failedResults())
        .isEqualTo(Map.of("counts", 0L, "rates", (long) failed.size()));
    assertThat(run.engine.ledger().malformed()).isZero();
  }

  @Test
  void aFailedResultEndsAStrictRun() {
    TypedRun run =
        new TypedRun(
            true, project("rates", "select", TypedRun.counts("counts", INPUT, WINDOW), 3, 2));
    run.feed(
        List.of(
            Row.of(0, 0L, 0L, 0L),
            Row.of(0, 1L, 0L, 0L),
            Row.of(0, 1L, 0L, 0L),
            Row.of(0, 2L, 0L, 0L)),
        () -> 4,
        () -> false);

    assertThatThrownBy(run.engine::finish)
        .isInstanceOf(TidemarkException.class)
        .hasMessageContainingAll("rates", "bad 2", "key=1");
    assertThat(run.results.get(0)).hasSize(1);
  }

  @Test
  void aFailingRowHasNoDeadline() {
    Plan plan = new TypedRun(false, counts(INPUT, 37)).plan;
    EventBatch batch = new EventBatch(INPUT.schema());
    TypedRun.append(Row.of(5, 0L, 37L, 1L), 1, batch);
    TypedRun.append(Row.of(5, 0L, 1L, 1L), 2, batch);

    assertThat(Deadlines.of(plan, INPUT).of(batch, 0)).isEqualTo(Deadlines.NONE);
    assertThat(Deadlines.of(plan, INPUT).of(batch, 1)).isEqualTo(WINDOW);
  }
}
