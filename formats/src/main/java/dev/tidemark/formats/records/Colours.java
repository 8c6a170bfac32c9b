package dev.tidemark.formats.records;

import java.util.regex.Pattern;

/** A terminal's colour codes, which loggers often leave in a file. */
final class Colours {
  private static final Pattern CODE = Pattern.compile("\\e\\[[\\d;]*+[mK]");

  private Colours() {}

  static boolean areIn(String line) {
    return line.indexOf('\033') >= 0;
  }

  static String removeFrom(String line) {
    return areIn(line) ? CODE.matcher(line).replaceAll("") : line;
  }
}
