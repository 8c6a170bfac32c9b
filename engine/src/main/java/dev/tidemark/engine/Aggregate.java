package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Aggregator;
import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.data.Decimals;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.AggregateSpec.Operation;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What to compute for each window and key. Immutable.
 *
 * <p>Sums, minima, maxima and means are exact. They skip a {@code null}, and are empty for a window
 * that has no value at all. A {@code double} counts as the decimal that it prints as; an event with
 * NaN or an infinity is set aside as malformed.
 *
 * @param <E> the event's type
 * @param <R> the result's type
 */
public final class Aggregate<E, R> {
  /** Adds an aggregate's parts to a plan, and returns how to read its value from a result. */
  private interface Binding<E, R> {
    ResultReader<R> addTo(AggregatePlan<? extends E> plan);
  }

  private final Binding<E, R> binding;

  private Aggregate(Binding<E, R> binding) {
    this.binding = binding;
  }

  /** The number of events. */
  public static <E> Aggregate<E, Long> count() {
    return new Aggregate<>(plan -> wholeNumberAt(plan.add(new AggregateSpec.Count())));
  }

  /** The sum of the values. */
  public static <E> Aggregate<E, Optional<BigDecimal>> sum(
      Function<? super E, ? extends @Nullable Number> value) {
    return numeric(Operation.SUM, value);
  }

  /** The lowest value. */
  public static <E> Aggregate<E, Optional<BigDecimal>> min(
      Function<? super E, ? extends @Nullable Number> value) {
    return numeric(Operation.MIN, value);
  }

  /** The highest value. */
  public static <E> Aggregate<E, Optional<BigDecimal>> max(
      Function<? super E, ? extends @Nullable Number> value) {
    return numeric(Operation.MAX, value);
  }

  /** The mean of the values, to 15 significant digits. */
  public static <E> Aggregate<E, Optional<BigDecimal>> avg(
      Function<? super E, ? extends @Nullable Number> value) {
    return numeric(Operation.AVG, value);
  }

  private static <E> Aggregate<E, Optional<BigDecimal>> numeric(
      Operation operation, Function<? super E, ? extends @Nullable Number> value) {
    requireNonNull(value, "value");
    return new Aggregate<>(
        plan ->
            optionalAt(plan.add(new AggregateSpec.Exact(operation, plan.columns.addValue(value)))));
  }

  private static ResultReader<Optional<BigDecimal>> optionalAt(int column) {
    return (results, row) ->
        results.vector(column).isNull(row)
            ? Optional.empty()
            : Optional.of(Decimals.normalize(results.decimals(column).get(row)));
  }

  private static ResultReader<Long> wholeNumberAt(int column) {
    return (results, row) -> results.decimals(column).unscaled(row);
  }

  /**
   * About how many different texts there are, with a standard error of 1.6%. It skips {@code null}
   * and the empty text.
   */
  public static <E> Aggregate<E, Long> distinct(Function<? super E, @Nullable String> text) {
    requireNonNull(text, "text");
    return new Aggregate<>(
        plan -> wholeNumberAt(plan.add(new AggregateSpec.Distinct(plan.columns.addText(text)))));
  }

  /**
   * The least value that {@code percent} of the values are at or below: exact to 15 digits for up
   * to 1,000 values, and an estimate beyond that.
   */
  public static <E> Aggregate<E, Optional<BigDecimal>> percentile(
      double percent, Function<? super E, ? extends @Nullable Number> value) {
    requireNonNull(value, "value");
    if (!(percent >= 0 && percent <= 100)) {
      throw new IllegalArgumentException("a percentile is from 0 to 100, not " + percent);
    }
    return new Aggregate<>(
        plan ->
            optionalAt(
                plan.add(
                    new AggregateSpec.Percentile(
                        BigDecimal.valueOf(percent), plan.columns.addValue(value)))));
  }

  /** An aggregate of your own. For a job with checkpoints, give a codec too. */
  public static <E, R> Aggregate<E, R> of(Aggregator<? super E, ?, R> aggregator) {
    return custom(aggregator, null);
  }

  /** An aggregate of your own, whose accumulators go into checkpoints with that codec. */
  public static <E, A, R> Aggregate<E, R> of(
      Aggregator<? super E, A, R> aggregator, Codec<A> codec) {
    return custom(aggregator, requireNonNull(codec, "codec"));
  }

  @SuppressWarnings("unchecked") // The engine stores only this aggregator's results in that column.
  private static <E, A, R> Aggregate<E, R> custom(
      Aggregator<? super E, A, R> aggregator, @Nullable Codec<A> codec) {
    requireNonNull(aggregator, "aggregator");
    return new Aggregate<>(
        plan -> {
          int column = plan.add(new AggregateSpec.Custom<>(aggregator, codec));
          return (results, row) ->
              (R)
                  requireNonNull(
                      results.objects(column).get(row), "an Aggregator's result was null");
        });
  }

  /**
   * An aggregate of your own with a mutable accumulator, under the contract of {@link Aggregator}.
   *
   * <pre>{@code
   * Aggregate<Click, Integer> visitors =
   *     Aggregate.of(HashSet<String>::new, (set, click) -> set.add(click.user()), Set::addAll, Set::size);
   * }</pre>
   */
  public static <E, A, R> Aggregate<E, R> of(
      Supplier<A> create,
      BiConsumer<A, ? super E> add,
      BiConsumer<A, A> merge,
      Function<A, R> result) {
    requireNonNull(create, "create");
    requireNonNull(add, "add");
    requireNonNull(merge, "merge");
    requireNonNull(result, "result");
    return of(
        new Aggregator<E, A, R>() {
          @Override
          public A create() {
            return create.get();
          }

          @Override
          public A add(A accumulator, E event) {
            add.accept(accumulator, event);
            return accumulator;
          }

          @Override
          public A merge(A into, A from) {
            merge.accept(into, from);
            return into;
          }

          @Override
          public R result(A accumulator) {
            return result.apply(accumulator);
          }
        });
  }

  /** This aggregate and another at once, with their values combined by that function. */
  public <S, T> Aggregate<E, T> and(
      Aggregate<? super E, S> other, BiFunction<? super R, ? super S, T> combine) {
    requireNonNull(other, "other");
    requireNonNull(combine, "combine");
    return new Aggregate<>(
        plan -> {
          ResultReader<R> first = addTo(plan);
          ResultReader<S> second = other.addTo(plan);
          return (results, row) ->
              combine.apply(first.read(results, row), second.read(results, row));
        });
  }

  ResultReader<R> addTo(AggregatePlan<? extends E> plan) {
    return binding.addTo(plan);
  }
}
