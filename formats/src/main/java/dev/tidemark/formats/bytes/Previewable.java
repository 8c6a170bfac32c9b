package dev.tidemark.formats.bytes;

/** An input whose start can be looked at any number of times. */
public interface Previewable {
  String name();

  /** From the start, as far as can be seen without consuming it or waiting for live input. */
  ByteSource preview();
}
