package dev.tidemark.core;

/** Hears each decision of a {@link LateEventHandler}, to feed a metrics system. */
@FunctionalInterface
public interface LateEventListener {
  /** Called on the thread that reported the event, with no lock held, after it was counted. */
  void onLateEvent(long latenessMs, int partition, boolean accepted);
}
