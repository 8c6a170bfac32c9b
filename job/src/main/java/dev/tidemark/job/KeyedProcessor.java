package dev.tidemark.job;

import dev.tidemark.core.Watermark;
import java.time.Instant;
import java.util.Optional;

/**
 * Logic of your own, with one state for each key and timers in event time.
 *
 * <p>Events come in the order in which they arrived; put a re-ordering stage in front if you need
 * them in order of time. An event below the stage's watermark is late and does not come at all, so
 * when a timer for time T fires, every event before T has been seen.
 *
 * @param <E> the event's type
 * @param <S> the type of a key's state
 * @param <R> the type of what it emits
 */
public interface KeyedProcessor<E, S, R> {
  /** Takes the next event of the context's key. */
  void onEvent(E event, Context<S, R> context);

  /** The watermark has reached a timer. Timers fire in order of time, then of key. */
  default void onTimer(Context<S, R> context) {}

  /** What a processor can see and do for one key. Valid only during the call that passes it. */
  interface Context<S, R> {
    /** The key of the event or timer. */
    String key();

    /** The time of the event or timer. */
    Instant time();

    /** The stage's watermark; {@code MAX} when the input has ended. */
    Watermark watermark();

    /** The key's state. Changes to a mutable one are kept. */
    Optional<S> state();

    /** Replaces the key's state. It is kept until {@link #clearState}. */
    void setState(S state);

    /** Forgets the key's state. Its timers stay. */
    void clearState();

    /**
     * Asks for {@link KeyedProcessor#onTimer} when the watermark reaches that time. A key has at
     * most one timer for each millisecond. The end of the input fires all timers and ignores new
     * ones, so that a timer which sets its successor does not run for ever.
     *
     * @throws IllegalArgumentException if a timer sets one that is not later than itself
     */
    void setTimer(Instant time);

    /** Removes the key's timer for that time, if there is one. */
    void cancelTimer(Instant time);

    /** Passes a result on, with the context's time, or the watermark's if that has passed it. */
    void emit(R result);
  }
}
