package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A regular expression whose named groups are the fields of a log line. */
public final class LinePattern implements Serializable {
  private static final long serialVersionUID = 1;

  /** What writes the lines. */
  enum Writer {
    /** A server or a runtime, with one plain line for each record. */
    SERVER,
    /** A program's logger, which may add colours and stack traces. */
    LOGGER,
    /** Not known, as the user gave the pattern. */
    UNKNOWN
  }

  /** A last group of {@code .*}, {@code .+}, {@code (?s).*} or {@code [\s\S]*}. */
  private static final Pattern OPEN_END =
      Pattern.compile("\\w>(?:\\(\\?s[:)])?(?:\\.|\\[\\\\s\\\\S])[*+][?+]?\\)[)?$]*$");

  private final String description;
  private final String regex;
  private final Pattern pattern;
  private final Writer writer;
  private final boolean endsOpen;

  /** The user's names in order. Java allows no underscore in one, so group n is compiled as gn. */
  private final List<String> names = new ArrayList<>();

  private LinePattern(String description, String regex, Writer writer) {
    this.description = description;
    this.regex = regex;
    this.writer = writer;
    endsOpen = OPEN_END.matcher(regex).find();
    Matcher token =
        Pattern.compile("\\\\Q.*?\\\\E|\\(\\?P?<([\\p{L}_][\\p{L}\\d_]*)>|\\\\k<(\\w+)>|\\\\.")
            .matcher(regex);
    pattern = Pattern.compile(token.replaceAll(found -> Matcher.quoteReplacement(rename(found))));
  }

  private String rename(MatchResult token) {
    if (token.group(1) != null) {
      names.add(token.group(1));
      return "(?<g" + (names.size() - 1) + ">";
    }
    return token.group(2) != null ? "\\k<g" + names.indexOf(token.group(2)) + ">" : token.group();
  }

  /** Takes {@code (?<name>...)} and {@code (?P<name>...)}. It may match anywhere in a line. */
  public static LinePattern parse(String regex) {
    try {
      LinePattern parsed = new LinePattern("the pattern", regex, Writer.UNKNOWN);
      if (parsed.names.isEmpty()) {
        throw new IllegalArgumentException(
            "the pattern has no named group; write each field like (?<time>\\S+)");
      }
      return parsed;
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "this is not a regular expression: " + e.getDescription(), e);
    }
  }

  /**
   * The pattern of a format.
   *
   * @param description what a line that does not match is not, such as "a syslog"
   */
  static LinePattern builtIn(String description, String regex, Writer writer) {
    return new LinePattern(description, regex, writer);
  }

  Writer writer() {
    return writer;
  }

  /** Whether the pattern ends with that group, and the group takes any text, as {@code .*} does. */
  boolean isOpenEnded(int position) {
    return position == names.size() - 1 && endsOpen;
  }

  /** What to add to the message that there is no such group. */
  String remedyForMissing(WantedField field) {
    if (!endsOpen) {
      return "";
    }
    return "; if it is a key within the line's JSON or logfmt, give %s, or else name it in a %s"
        .formatted(
            Texts.quote(names.get(names.size() - 1) + "." + field.reference()), Setting.PATTERN);
  }

  boolean matches(String line) {
    return pattern.matcher(line).find();
  }

  Matcher matcher() {
    return pattern.matcher("");
  }

  String description() {
    return description;
  }

  Header header() {
    return Header.of(names);
  }

  static String groupName(int position) {
    return "g" + position;
  }

  /** As it was given. */
  @Override
  public String toString() {
    return regex;
  }

  /** It travels to a cluster as its text. */
  private Object writeReplace() {
    return new AsText(toString());
  }

  private record AsText(String text) implements Serializable {
    private Object readResolve() {
      return parse(text);
    }
  }
}
