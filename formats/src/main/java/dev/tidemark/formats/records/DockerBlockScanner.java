package dev.tidemark.formats.records;

/** Scans Docker's log as JSON Lines, and leaves out the lines that may be only parts. */
final class DockerBlockScanner implements BlockScanner {
  private final BlockScanner json;

  /** From the end of the last line's text to the end of that line. It seldom changes. */
  private int distance;

  DockerBlockScanner(BlockScanner json) {
    this.json = json;
  }

  /** Where a string in the line closes after a line break, as only a whole text does; or -1. */
  static int endOfText(byte[] line, int start, int end) {
    for (int quote = end - 1; quote > start; quote--) {
      if (LinePart.closesAfterLineBreak(line, start, quote)) {
        return quote;
      }
    }
    return -1;
  }

  @Override
  public void scan(byte[] text, int from, int to, ScannedBlock block) {
    json.scan(text, from, to, block);
    for (int record = 0; record < block.size; record++) {
      int start = block.starts[record];
      int end = block.ends[record];
      if (start < 0 || LinePart.closesAfterLineBreak(text, start, end - distance)) {
        continue;
      }
      int quote = endOfText(text, start, end);
      if (quote < 0) {
        block.reject(record);
      } else {
        distance = end - quote;
      }
    }
  }
}
