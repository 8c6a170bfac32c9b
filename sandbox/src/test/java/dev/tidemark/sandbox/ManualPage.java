package dev.tidemark.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A page of the manual, as the things in it that can be checked. */
record ManualPage(Path file, String text) {
  private static final Path ROOT = Path.of("..");
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?m)^    ((?:\\./tidemark|sqlite3) (?:.*\\\\\\n)*.*)(?:\\n\\n```text\\n((?s:.*?))```)?");

  /**
   * An indented command, and the lines of the text block right after it.
   *
   * @param shown lines that the command must print, in which {@code ...} stands for any text
   */
  record Command(String line, List<String> shown) {
    List<Pattern> shownPatterns() {
      return shown.stream()
          .map(
              each ->
                  Stream.of(each.split("\\.\\.\\.", -1))
                      .map(Pattern::quote)
                      .collect(Collectors.joining(".*", "(?m)^", "$")))
          .map(Pattern::compile)
          .toList();
    }
  }

  /** Takes the page's path within the project. */
  static ManualPage read(String path) throws IOException {
    return new ManualPage(ROOT.resolve(path), Files.readString(ROOT.resolve(path)));
  }

  static List<ManualPage> all() throws IOException {
    List<ManualPage> pages = new ArrayList<>(List.of(read("README.md"), read("CHANGELOG.md")));
    for (String folder : List.of("docs", "examples")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(folder), 2)) {
        for (Path page : files.filter(each -> each.toString().endsWith(".md")).sorted().toList()) {
          pages.add(read(ROOT.relativize(page).toString()));
        }
      }
    }
    return pages;
  }

  List<Command> commands() {
    return COMMAND
        .matcher(text)
        .results()
        .map(
            found ->
                new Command(
                    found.group(1),
                    found.group(2) == null ? List.of() : found.group(2).lines().toList()))
        .toList();
  }

  /** The fenced blocks in that language. */
  List<String> blocks(String language) {
    return Pattern.compile("(?s)```" + language + "\\n(.*?)```")
        .matcher(text)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** The names by which links reach its headings. */
  List<String> anchors() {
    return text.lines()
        .filter(line -> line.startsWith("#"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
