package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.TypedRun.Row;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.TypedFunction;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowAlignment;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds SQL's aggregates, in every kind of window, to a model that keeps all rows. */
class TypedAggregatesTest {
  private static final long DELAY = 15;
  private static final DataType MONEY = DataType.decimal(30, 2);
  private static final Node.Input INPUT =
      TypedRun.input(
          WatermarkStrategy.bounded(Duration.ofMillis(DELAY)),
          Column.nullable("key", Type.BIGINT),
          Column.nullable("whole", Type.BIGINT),
          Column.nullable("number", Type.NUMBER),
          Column.nullable("money", MONEY),
          Column.nullable("real", Type.DOUBLE),
          Column.nullable("text", Type.STRING),
          Column.nullable("flag", Type.BOOLEAN),
          Column.nullable(
              "element", DataType.row(List.of(new DataType.Field("f0", DataType.BIGINT)))));

  private static List<AggregateCall> calls(boolean withDoubleArithmetic) {
    List<AggregateCall> calls = new ArrayList<>();
    for (TypedFunction function : TypedFunction.values()) {
      List<Integer> columns =
          switch (function) {
            case APPROX_PERCENTILE -> withDoubleArithmetic ? List.of(4) : List.of();
            case COUNT_ROWS, COUNT_TRUE -> List.of(6);
            case LISTAGG -> List.of(5);
            case ARRAY_AGG -> List.of(7);
            case APPROX_COUNT_DISTINCT -> List.of(5, 6);
            default ->
                !function.doesArithmetic()
                    ? List.of(1, 3, 4, 5, 6)
                    : withDoubleArithmetic ? List.of(2, 3, 4) : List.of(2, 3);
          };
      String parameter =
          function == TypedFunction.LISTAGG
              ? "|"
              : function == TypedFunction.APPROX_PERCENTILE ? "50" : "";
      for (int column : columns) {
        DataType type = column == 2 ? DataType.BIGINT : INPUT.schema().column(column).dataType();
        calls.add(
            new AggregateCall(new AggregateSpec.Typed(function, type, false, parameter), column));
        if (function != TypedFunction.COUNT_ROWS) {
          calls.add(
              new AggregateCall(new AggregateSpec.Typed(function, type, true, parameter), column));
        }
      }
    }
    return calls;
  }

  private static List<Row> rows(Random dice, int mostLate) {
    List<Row> rows = new ArrayList<>();
    for (long time = -50; rows.size() < 250; time += dice.nextInt(dice.nextInt(30) == 0 ? 40 : 3)) {
      long whole =
          dice.nextInt(40) == 0
              ? (dice.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE)
              : dice.nextLong(-9, 9);
      List<Object> values =
          Arrays.asList(
              dice.nextLong(2),
              whole,
              BigDecimal.valueOf(whole),
              BigDecimal.valueOf(whole).multiply(new BigDecimal("1.37")),
              dice.nextInt(-40, 40) / 10.0,
              List.of("", "a", "a\0", "NA", "b", "é").get(dice.nextInt(6)),
              dice.nextBoolean(),
              Collections.singletonList(dice.nextInt(5) == 0 ? null : whole));
      IntStream.range(1, values.size())
          .filter(column -> dice.nextInt(4) == 0)
          .forEach(column -> values.set(column, null));
      rows.add(new Row(time - dice.nextInt(dice.nextInt(8) == 0 ? mostLate : (int) DELAY), values));
    }
    return rows;
  }

  private record Group(long start, long end, long key) {}

  /** Windows of at least 16 slides are assembled incrementally, unless doubles are added. */
  @ParameterizedTest
  @CsvSource({
    "20, 20, 0, false, true",
    "1, 1, 0, false, true",
    "20, 20, -7, false, true",
    "25, 10, 3, false, true",
    "67, 4, 5, false, false",
    "60, 10, 0, true, true",
    "100, 5, 13, true, false"
  })
  void fixedWindows(long size, long slide, long offset, boolean isCumulative, boolean withDoubles) {
    Random dice = new Random(size + offset);
    List<Row> rows = rows(dice, 80);
    Map<Group, List<Row>> groups = new HashMap<>();
    long watermark = Long.MIN_VALUE;
    for (Row row : rows) {
      long period = isCumulative ? size : slide;
      for (long start = row.time() - Math.floorMod(row.time() - offset, period);
          start + size > row.time();
          start -= period) {
        for (long end = start + (isCumulative ? slide : size); end <= start + size; end += slide) {
          if (end > row.time() && end > watermark) {
            groups
                .computeIfAbsent(new Group(start, end, row.longAt(0)), none -> new ArrayList<>())
                .add(row);
          }
        }
      }
      watermark = Math.max(watermark, row.time() - DELAY);
    }
    Windows windows = new Windows.Fixed(Duration.ofMillis(size), Duration.ofMillis(slide));
    check(
        groups,
        rows,
        dice,
        TypedRun.window(
            "w", INPUT, windows, new WindowAlignment(offset, isCumulative), calls(withDoubles)));
  }

  @ParameterizedTest
  @ValueSource(longs = {3, 8})
  void sessionsThatMerge(long gap) {
    Random dice = new Random(gap);
    List<Row> rows = rows(dice, (int) DELAY);
    Map<Group, List<Row>> groups = new HashMap<>();
    for (long key = 0; key < 2; key++) {
      long own = key;
      List<Row> ofKey = rows.stream().filter(row -> row.longAt(0) == own).toList();
      long[] times = ofKey.stream().mapToLong(Row::time).sorted().toArray();
      for (int first = 0, last = 0; last < times.length; last++) {
        if (last + 1 == times.length || times[last + 1] > times[last] + gap) {
          Group group = new Group(times[first], times[last] + gap, key);
          groups.put(
              group,
              ofKey.stream()
                  .filter(row -> row.time() >= group.start() && row.time() < group.end())
                  .toList());
          first = last + 1;
        }
      }
    }
    check(
        groups,
        rows,
        dice,
        TypedRun.window(
            "w",
            INPUT,
            Windows.session(Duration.ofMillis(gap)),
            WindowAlignment.EPOCH,
            calls(true)));
  }

  private static void check(
      Map<Group, List<Row>> groups, List<Row> rows, Random dice, WindowNode window) {
    List<List<Object>> results = TypedRun.bothWays(rows, dice, window).results.get(0);
    assertThat(results).hasSize(groups.size());
    for (List<Object> result : results) {
      Group group = new Group((Long) result.get(0), (Long) result.get(1), (Long) result.get(2));
      for (int i = 0; i < window.aggregates().size(); i++) {
        AggregateCall call = window.aggregates().get(i);
        Object expected =
            model(
                (AggregateSpec.Typed) call.spec(),
                groups.get(group).stream().map(row -> row.values().get(call.column())).toList());
        Object actual = result.get(window.firstAggregateColumn() + i);
        if (expected instanceof BigDecimal number) {
          assertThat((BigDecimal) actual).as("%s of %s", call, group).isEqualByComparingTo(number);
        } else if (expected instanceof Double number) {
          assertThat(((Number) actual).doubleValue())
              .as("%s of %s", call, group)
              .isCloseTo(number, within(1e-9));
        } else {
          assertThat(actual).as("%s of %s", call, group).isEqualTo(expected);
        }
      }
    }
  }

  private static @Nullable Object model(AggregateSpec.Typed spec, List<Object> column) {
    Stream<Object> present = column.stream().filter(Objects::nonNull);
    List<Object> values = (spec.isDistinct() ? present.distinct() : present).toList();
    return switch (spec.function()) {
      case COUNT_ROWS -> (long) column.size();
      case COUNT -> (long) values.size();
      case COUNT_TRUE -> values.stream().filter(Boolean.TRUE::equals).count();
      case APPROX_COUNT_DISTINCT -> values.stream().distinct().count();
      default -> values.isEmpty() ? null : modelOfSome(spec, values);
    };
  }

  private static @Nullable Object modelOfSome(AggregateSpec.Typed spec, List<Object> values) {
    List<Object> sorted =
        spec.type().kind().isNested() ? values : values.stream().sorted().toList();
    return switch (spec.function()) {
      case MIN -> sorted.get(0);
      case MAX -> sorted.get(sorted.size() - 1);
      case APPROX_PERCENTILE -> sorted.get((sorted.size() - 1) / 2);
      case FIRST_VALUE -> values.get(0);
      case LAST_VALUE -> values.get(values.size() - 1);
      case LISTAGG -> values.stream().map(String::valueOf).collect(Collectors.joining("|"));
      case ARRAY_AGG -> values.stream().map(row -> ((List<?>) row).get(0)).toList();
      default -> {
        BigDecimal result =
            arithmetic(
                spec, values.stream().map(value -> new BigDecimal(value.toString())).toList());
        yield result != null && spec.type().equals(DataType.DOUBLE)
            ? (Object) result.doubleValue()
            : result;
      }
    };
  }

  /** By the formulas that Flink's planner writes. */
  private static @Nullable BigDecimal arithmetic(
      AggregateSpec.Typed spec, List<BigDecimal> values) {
    int scale = spec.type().equals(DataType.BIGINT) ? 0 : spec.type().equals(MONEY) ? 6 : 30;
    RoundingMode rounding = scale == 0 ? RoundingMode.DOWN : RoundingMode.HALF_UP;
    BigDecimal count = BigDecimal.valueOf(values.size());
    BigDecimal sum = values.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    String name = spec.function().name();
    if (name.equals("SUM") || name.equals("AVG")) {
      return name.equals("SUM") ? sum : sum.divide(count, scale, rounding);
    }
    BigDecimal divisor = name.endsWith("SAMP") ? count.subtract(BigDecimal.ONE) : count;
    if (divisor.signum() == 0) {
      return null;
    }
    BigDecimal squares =
        values.stream().map(value -> value.pow(2)).reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal variance =
        squares
            .subtract(sum.pow(2).divide(count, scale, rounding))
            .divide(divisor, scale, rounding);
    return name.startsWith("VAR")
        ? variance
        : variance.sqrt(new MathContext(60)).setScale(scale, rounding);
  }

  @Test
  void theVarianceOfDoublesFarFromZeroKeepsItsDigits() {
    AggregateCall variance =
        new AggregateCall(new AggregateSpec.Typed(TypedFunction.VAR_SAMP, DataType.DOUBLE), 4);
    List<Row> rows =
        Stream.of(1e12 + 1, 1e12 + 2, 1e12 + 3)
            .map(value -> Row.of(0, 0L, null, null, null, value, null, null, null))
            .toList();
    Node window =
        TypedRun.window(
            "w",
            INPUT,
            Windows.tumbling(Duration.ofSeconds(1)),
            WindowAlignment.EPOCH,
            List.of(variance));

    assertThat(TypedRun.bothWays(rows, new Random(0), window).results.get(0).get(0)).endsWith(1.0);
  }

  @ParameterizedTest
  @CsvSource({"COUNT, true, 1", "COUNT, true, 5", "LISTAGG, false, 5"})
  void theStateLimitCountsKeptValues(TypedFunction function, boolean isDistinct, int column) {
    AggregateSpec spec =
        new AggregateSpec.Typed(function, INPUT.schema().column(column).dataType(), isDistinct, "");
    TypedRun run =
        new TypedRun(
            false,
            TypedRun.window(
                "w",
                INPUT,
                Windows.tumbling(Duration.ofSeconds(1)),
                WindowAlignment.EPOCH,
                List.of(new AggregateCall(spec, column))));
    run.feed(
        LongStream.range(0, 10_000)
            .mapToObj(i -> Row.of(0, 0L, i, null, null, null, "" + i, null, null))
            .toList(),
        () -> 5000,
        () -> true);
    assertThat(run.engine.firstWindow().estimatedBytes()).isBetween(80_000L, 1_200_000L);

    run.engine.finish();
    assertThat(run.engine.firstWindow().estimatedBytes()).isLessThan(5_000);
  }
}
