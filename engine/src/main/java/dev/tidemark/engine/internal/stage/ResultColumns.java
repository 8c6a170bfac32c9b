package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Keys;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.StageSpec;

/** Lays a window's result out as the plan shapes it: its bounds, its key, then its aggregates. */
public final class ResultColumns implements WindowStage.ResultEncoder {
  private final boolean hasKey;
  private final Bytes bounds = new Bytes();
  private long start;
  private long end;

  public ResultColumns(StageSpec.Window window) {
    hasKey = !window.key().isEmpty();
  }

  @Override
  public void fill(EventBatch target, ResultRow result) {
    if (result.start() != start || result.end() != end) {
      start = result.start();
      end = result.end();
      bounds.clear();
      bounds.append(Texts.time(start));
      bounds.append(Keys.SEPARATOR);
      bounds.append(Texts.time(end));
    }
    target.fields().append(bounds.array(), 0, bounds.length());
    if (hasKey) {
      target.fields().append(Keys.SEPARATOR);
      target.fields().append(result.key().array(), 0, result.key().length());
    }
    for (int column = 0; column < target.valueColumns(); column++) {
      target.values(column).set(0, result.number(column));
    }
  }
}
