package dev.tidemark.formats.records;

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

  /** The inside of quotes, where Apache writes a quote as {@code \"}. */
  private static final String QUOTED = "(?:[^\"\\\\]++|\\\\.)*+";

  private final String description;
  private final String regex;
  private final Pattern pattern;

  /** The user's names in order. Java allows no underscore in one, so group n is compiled as gn. */
  private final List<String> names = new ArrayList<>();

  private LinePattern(String description, String regex) {
    this.description = description;
    this.regex = regex;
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
      LinePattern parsed = new LinePattern("the pattern", regex);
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

  /** The common and combined formats of Apache and nginx, with a virtual host before or not. */
  static LinePattern accessLog() {
    return AccessLog.PATTERN;
  }

  private static final class AccessLog {
    static final LinePattern PATTERN =
        new LinePattern(
            "an access log",
            "^(?:(?<vhost>\\S++) )??(?<host>\\S++) (?<ident>-|\\S++(?= \\S++ \\[)) (?<user>[^\\[]+?) "
                + "\\[(?<time>[^\\]]++)\\] "
                + "\"(?<request>(?=(?<method>[A-Z]++) (?<path>(?:[^\\s\"\\\\]++|\\\\.)++)"
                + "(?: (?<protocol>HTTP/[\\d.]++))?|)"
                + QUOTED
                + ")\" (?<status>\\d{3}|-) (?<bytes>\\d++|-)"
                + "(?: \"(?<referer>"
                + QUOTED
                + ")\" \"(?<agent>"
                + QUOTED
                + ")\")?(?<rest>(?s: .*))?$");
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
