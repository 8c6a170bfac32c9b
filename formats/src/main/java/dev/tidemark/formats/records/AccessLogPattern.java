package dev.tidemark.formats.records;

/** The common and combined formats of Apache and nginx. */
final class AccessLogPattern {
  /** A forwarded-for list starts with the client, and goes on with the proxies. */
  private static final String ADDRESS = "[^ ,]++";

  private static final String PROXIES = "(?:, ?+" + ADDRESS + ")*+";

  /** Apache writes a quote as {@code \"} and nginx as {@code \x22}; other servers leave it bare. */
  private static final String ESCAPE = "\\\\.";

  /**
   * A request ends at the quote before the status and size. A quote after a bracket opens the
   * request of a second line, which was written onto one that is cut short.
   */
  private static final String QUOTE_IN_REQUEST = "(?<!\\] )\"(?! (?:\\d{3}|-) (?:\\d++|-)(?: |$))";

  private static final String PATH =
      "(?:[^ \"\\\\]++|" + ESCAPE + "|" + QUOTE_IN_REQUEST + "| (?!HTTP/))++";

  static final LinePattern PATTERN =
      LinePattern.builtIn(
          "an access log",
          "^(?:(?<vhost>[^ ,]++"
              + PROXIES
              + ") )??\"?+(?<host>[^ ,\"]++)"
              + PROXIES
              + "\"?+(?: \\([^)]*+\\))?+ (?<ident>-|[^ ]++(?= [^ ]++ \\[)) (?<user>[^\\[]+?) "
              + "\\[(?<time>[^\\]]++)\\] "
              + "\"(?<request>(?=(?<method>[A-Z][A-Z_-]*+) (?<path>"
              + PATH
              + ")(?: (?<protocol>HTTP/[\\d.]++))?|)"
              + quoted(QUOTE_IN_REQUEST)
              + ")\" (?<status>\\d{3}|-) (?<bytes>\\d++|-)"
              + "(?: \"(?<referer>"
              + quoted("\"(?! |$)")
              + ")\" \"(?<agent>"
              + quoted("\"(?! |$)")
              + ")\")?(?<rest>(?s: .*))?$",
          LinePattern.Writer.SERVER);

  private AccessLogPattern() {}

  /** The inside of quotes, in which that bare quote does not end the value. */
  private static String quoted(String innerQuote) {
    return "(?:[^\"\\\\]++|" + ESCAPE + "|" + innerQuote + ")*+";
  }
}
