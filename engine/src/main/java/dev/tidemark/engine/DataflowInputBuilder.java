package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.job.internal.rules.WindowRange;
import org.jspecify.annotations.Nullable;

/**
 * Describes an {@link Input} of a {@link Dataflow}.
 *
 * @param <E> the event's type
 */
public final class DataflowInputBuilder<E> extends InputBuilder<E, DataflowInputBuilder<E>> {
  private final Assembly assembly;
  private final String name;
  private final @Nullable WindowRange range;

  DataflowInputBuilder(
      Assembly assembly,
      String name,
      TimestampExtractor<? super E> times,
      @Nullable WindowRange range) {
    super(times);
    this.range = range;
    this.assembly = assembly;
    this.name = requireNonNull(name, "name");
  }

  @Override
  DataflowInputBuilder<E> self() {
    return this;
  }

  /**
   * Adds the input to its job.
   *
   * @throws IllegalStateException if it has no strategy, or two options conflict
   */
  public Input<E> open() {
    TypedInput<E> input = build(name, new EventColumns<>(), range);
    assembly.claim(name);
    return new Input<>(assembly, assembly.inputCount(), input);
  }
}
