package dev.tidemark.job.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Conditions, bound to expressions and evaluated by column, against plain comparisons. */
class FilterTest {
  private static StatelessNode.Filter bind(String condition) {
    InputSpec input =
        new InputSpec(
            "in",
            WatermarkSettings.of(WatermarkStrategy.bounded(Duration.ZERO)),
            TimeBase.EVENT_TIME);
    StageSpec filter = new StageSpec.Filter("f", "in", List.of(Condition.parse(condition)));
    Job job =
        new Job(List.of(input), List.of(filter), List.of(new OutputSpec("f", List.of("k"))), false);
    return (StatelessNode.Filter) Plan.of(job).node("f");
  }

  private static List<Integer> keptRows(StatelessNode.Filter filter, Batch batch) {
    Selection rows = new Selection().setRange(0, batch.size());
    filter.newOperator().apply(0, batch, rows);
    return IntStream.range(0, rows.size()).map(rows::row).boxed().toList();
  }

  private static BigDecimal anyNumber(Random dice) {
    long unscaled = dice.nextBoolean() ? dice.nextInt(21) - 10 : dice.nextLong() >> dice.nextInt(8);
    return BigDecimal.valueOf(unscaled, dice.nextInt(dice.nextBoolean() ? 2 : 22));
  }

  @Test
  void numbersOfAnyScaleCompareAsBigDecimalsDo() {
    Map<String, IntPredicate> tests =
        new TreeMap<>(
            Map.of("<", o -> o < 0, "<=", o -> o <= 0, ">", o -> o > 0, ">=", o -> o >= 0));
    Random dice = new Random(1);
    for (int round = 0; round < 100; round++) {
      tests.forEach(
          (symbol, acceptsOrder) -> {
            BigDecimal operand = anyNumber(dice);
            StatelessNode.Filter filter = bind("v " + symbol + " " + operand);
            Batch batch = new Batch(filter.schema());
            DecimalVector values = batch.decimals(filter.schema().indexOf("v", Type.NUMBER));
            List<Integer> expected = new ArrayList<>();
            for (int row = 0; row < 60; row++) {
              values.setNull(batch.addRow(0));
              if (row % 10 != 0) {
                BigDecimal value = anyNumber(dice);
                values.set(row, value);
                if (acceptsOrder.test(value.compareTo(operand))) {
                  expected.add(row);
                }
              }
            }

            assertThat(keptRows(filter, batch)).isEqualTo(expected);
          });
    }
  }

  @Test
  void missingTextEqualsTheEmptyText() {
    Batch batch = new Batch(bind("k = a").schema());
    batch.texts(0).set(batch.addRow(0), "a");
    batch.texts(0).set(batch.addRow(0), "");
    batch.texts(0).setNull(batch.addRow(0));
    batch.texts(0).set(batch.addRow(0), "é");

    assertThat(keptRows(bind("k = ''"), batch)).containsExactly(1, 2);
    assertThat(keptRows(bind("k not in a, é"), batch)).containsExactly(1, 2);
    assertThat(keptRows(bind("k != ''"), batch)).containsExactly(0, 3);
  }

  @Test
  void anExpressionDescribesItself() {
    assertThat(bind("k not in a, \"it's\"").expressions())
        .hasToString("[IS_NOT_TRUE(\"k\" IN ('a', 'it''s'))]");
    assertThat(bind("v >= 1.50").expressions()).hasToString("[GREATER_OR_EQUAL(\"v\", 1.5)]");
  }
}
