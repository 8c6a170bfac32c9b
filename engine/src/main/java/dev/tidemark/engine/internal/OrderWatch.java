package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Texts;

/** Notices a stream that runs backwards or loses most of its rows, early and again at the end. */
final class OrderWatch {
  private static final int EARLY_LOOK_ROWS = 10_000;

  private final Sink sink;
  private final TimeDirection direction = new TimeDirection();
  private long events;
  private boolean warned;

  OrderWatch(Sink sink) {
    this.sink = sink;
  }

  void onEvent(long time, Tally tally) {
    if (++events <= EARLY_LOOK_ROWS) {
      step(time, tally);
    }
  }

  private void step(long time, Tally tally) {
    direction.add(time);
    if (events == EARLY_LOOK_ROWS) {
      look(tally, " so far");
    }
  }

  void onEnd(Tally tally) {
    look(tally, "");
  }

  private void look(Tally tally, String when) {
    if (warned) {
      return;
    }
    if (direction.isNewestFirst()) {
      warn(
          "the input seems to be newest first ("
              + direction.evidence()
              + "), and a watermark needs the oldest first; reverse the rows, or give"
              + " a --delay longer than the whole input");
    } else if (2 * tally.late > events) {
      warn(
          "most rows are late ("
              + Texts.percent(tally.late, events)
              + when
              + "): the delay may be too short, the rows not in arrival order (--partition), or"
              + " one timestamp far ahead (--max-future)");
    }
  }

  private void warn(String message) {
    warned = true;
    sink.warning(message);
  }
}
