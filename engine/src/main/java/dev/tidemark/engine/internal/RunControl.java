package dev.tidemark.engine.internal;

import java.time.InstantSource;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What steers a run from outside.
 *
 * @param wallClock read only for live input and for checkpoints
 * @param stop says when to stop at once: with a last checkpoint and open windows if there are
 *     checkpoints, and otherwise as if the inputs had ended
 * @param observer may look at the engine, on its thread, after each batch and at the end
 */
public record RunControl(
    InstantSource wallClock,
    BooleanSupplier stop,
    @Nullable Checkpointing checkpointing,
    Consumer<Engine> observer) {}
