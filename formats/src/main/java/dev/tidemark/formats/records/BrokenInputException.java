package dev.tidemark.formats.records;

/** A scanner cannot go on. The reader adds the input's name and the line. */
final class BrokenInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** How many lines into the record the fault is. */
  final int lineBreaks;

  BrokenInputException(String message, int lineBreaks) {
    super(message);
    this.lineBreaks = lineBreaks;
  }
}
