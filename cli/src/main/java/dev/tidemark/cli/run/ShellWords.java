package dev.tidemark.cli.run;

import dev.tidemark.job.internal.Texts;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Quotes arguments for a POSIX shell. */
final class ShellWords {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");

  private ShellWords() {}

  /**
   * The result may have line breaks, but nothing else that a terminal would act on: {@code printf}
   * makes any such character.
   */
  static String quote(String word) {
    if (PLAIN.matcher(word).matches()) {
      return word;
    }
    StringBuilder quoted = new StringBuilder("'");
    word.codePoints().mapToObj(Character::toString).forEach(each -> quoted.append(inQuotes(each)));
    return quoted.append("'").toString();
  }

  private static String inQuotes(String character) {
    if (character.equals("'")) {
      return "'\\''";
    }
    if (character.equals("\n") || Texts.printable(character).equals(character)) {
      return character;
    }
    StringBuilder octal = new StringBuilder();
    for (byte each : character.getBytes(StandardCharsets.UTF_8)) {
      octal.append("\\%03o".formatted(each & 0xFF));
    }
    return "'\"$(printf '" + octal + "')\"'";
  }
}
