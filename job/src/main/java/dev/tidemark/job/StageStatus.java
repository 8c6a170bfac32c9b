package dev.tidemark.job;

import dev.tidemark.core.Watermark;
import java.time.Instant;
import java.util.Optional;

/**
 * How one input or stage of a job stands. Once its input has ended, the watermarks and the state
 * size are the last ones from before that.
 *
 * <p>Only Tidemark implements this, and later releases may add methods.
 */
public interface StageStatus {
  /** The name that the job gave it. */
  String name();

  /** {@code input}, or what the stage does, such as {@code join} or {@code window}. */
  String kind();

  /** The minimum over its inputs, which rows are judged against. For an input, its own. */
  Watermark lowWatermark();

  /** What it tells the stages that it feeds: the low watermark, held back by what it buffers. */
  Watermark outputWatermark();

  /** The input or stage that holds the low watermark, if there are several. */
  Optional<String> heldBy();

  /** The highest event time that it has seen. */
  Optional<Instant> highMark();

  /** How many rows it has been given. */
  long received();

  /** How many rows or results it has passed on. */
  long emitted();

  /** How many rows came too late for it. */
  long late();

  /** How many entries it keeps: rows, remembered keys, timers, or keys of open windows. */
  long stateEntries();

  /** About how much memory it keeps, without objects of your own. */
  long stateBytes();
}
