package dev.tidemark.engine.internal;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.Consumer;

/** Notices a stream that runs backwards or loses most of its rows, early and again at the end. */
final class OrderWatch {
  private static final int EARLY_LOOK_ROWS = 10_000;

  private final Consumer<String> warnings;
  private final LossProfile losses;
  private final TimeDirection direction = new TimeDirection();
  private long events;
  private boolean warned;

  OrderWatch(Consumer<String> warnings, LossProfile losses) {
    this.warnings = warnings;
    this.losses = losses;
  }

  void onEvent(long time, Ledger ledger) {
    if (++events <= EARLY_LOOK_ROWS) {
      step(time, ledger);
    }
  }

  /** How many of that many further events may be passed to {@link #onRun}. */
  int eventsBeforeLook(int most) {
    return events >= EARLY_LOOK_ROWS ? most : (int) Math.min(most, EARLY_LOOK_ROWS - 1 - events);
  }

  void onRun(long[] times, int from, int to) {
    for (int row = from; row < to && events < EARLY_LOOK_ROWS; row++) {
      direction.add(times[row]);
    }
    events += to - from;
  }

  private void step(long time, Ledger ledger) {
    direction.add(time);
    if (events == EARLY_LOOK_ROWS) {
      look(ledger, " so far");
    }
  }

  void onEnd(Ledger ledger) {
    look(ledger, "");
  }

  private void look(Ledger ledger, String when) {
    if (warned) {
      return;
    }
    if (direction.isNewestFirst()) {
      warn(
          "the input seems to be newest first ("
              + direction.evidence()
              + "), and a watermark needs the oldest first; reverse the rows, or give"
              + " a "
              + Setting.DELAY
              + " longer than the whole input");
    } else if (2 * ledger.late() > events && losses.areMostlyByKey()) {
      warn(
          "most rows are late (%s%s), and by their key's own watermark: %s may be too short, or one timestamp of a key far ahead (%s)"
              .formatted(
                  Texts.percent(ledger.late(), events), when, Setting.PER_KEY, Setting.MAX_FUTURE));
    } else if (2 * ledger.late() > events) {
      warn(
          "most rows are late ("
              + Texts.percent(ledger.late(), events)
              + when
              + "): the delay may be too short, the rows not in arrival order ("
              + Setting.PARTITION
              + "), or"
              + " one timestamp far ahead ("
              + Setting.MAX_FUTURE
              + ")");
    }
  }

  private void warn(String message) {
    warned = true;
    warnings.accept(message);
  }

  /** Without whether it has warned: a resumed run may well have a new reader. */
  void save(DataOutput out) throws IOException {
    out.writeLong(events);
    direction.save(out);
  }

  void restore(DataInput in) throws IOException {
    events = in.readLong();
    direction.restore(in);
  }
}
