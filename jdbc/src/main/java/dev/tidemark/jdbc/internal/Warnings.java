package dev.tidemark.jdbc.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Passes a run's warnings on as they arise, and keeps the caveats among them for its summary. */
final class Warnings {
  private final Consumer<String> listener;
  private final List<Caveat> caveats = new ArrayList<>();

  Warnings(Consumer<String> listener) {
    this.listener = listener;
  }

  /** For what costs no row. */
  void advise(String message) {
    listener.accept(message);
  }

  void add(Caveat caveat) {
    caveats.add(caveat);
    listener.accept(caveat.message());
  }

  List<Caveat> caveats() {
    return List.copyOf(caveats);
  }
}
