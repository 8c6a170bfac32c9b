package dev.tidemark.job;

/**
 * An aggregate of your own. The engine keeps one accumulator per key and slice of time, and merges
 * them into windows, so the result must not depend on how events are grouped or ordered.
 *
 * @param <E> the event's type
 * @param <A> the accumulator's type, which may be mutable or not
 * @param <R> the result's type
 */
public interface Aggregator<E, A, R> {
  /** An accumulator that holds no event. */
  A create();

  /** Returns the accumulator with the event added; it may change the one it is given. */
  A add(A accumulator, E event);

  /**
   * Returns the two as one. It may change {@code into}, but must leave {@code from} as it is and
   * share nothing mutable with it, because {@code from} serves further windows.
   */
  A merge(A into, A from);

  /** The result so far. It must not change the accumulator, nor be a view of it. */
  R result(A accumulator);
}
