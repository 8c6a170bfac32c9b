package dev.tidemark.formats.time;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Translates the time patterns of C, Python, SQL and Go into Java's, for an error to suggest. */
final class ForeignPatterns {
  private static final String STRFTIME =
      "%Y=yyyy|%y=yy|%m=MM|%-m=M|%d=dd|%-d=d|%e=ppd|%j=DDD|%b=MMM|%B=MMMM|%a=EEE|%A=EEEE|%H=HH"
          + "|%I=hh|%M=mm|%S=ss|%f=SSSSSS|%p=a|%z=XX|%Z=z|%F=yyyy-MM-dd|%T=HH:mm:ss|T='T'|Z=X";

  /** As Oracle's and PostgreSQL's {@code TO_CHAR} take it. */
  private static final String SQL =
      "YYYY=yyyy|YY=yy|MON=MMM|Mon=MMM|DD=dd|HH24=HH|HH12=hh|MI=mm|SS=ss|MS=SSS|FF3=SSS|US=SSSSSS"
          + "|FF6=SSSSSS|AM=a|PM=a|\"T\"='T'";

  private static final String GO =
      "2006=yyyy|Z07:00=XXX|-07:00=xxx|-0700=xx|Jan=MMM|Mon=EEE|01=MM|02=dd|15=HH|03=hh|04=mm"
          + "|05=ss|000=SSS|PM=a|MST=z|T='T'|Z=X";

  private ForeignPatterns() {}

  /** Any other pattern is returned as it is. */
  static String toJava(String pattern) {
    if (pattern.contains("%")) {
      return translate(pattern, STRFTIME);
    }
    if (pattern.contains("MI")) {
      return translate(pattern, SQL);
    }
    return pattern.contains("2006") ? translate(pattern, GO) : pattern;
  }

  /** Where two of the table's fields start at the same place, the earlier one wins. */
  private static String translate(String pattern, String table) {
    Map<String, String> letters = new LinkedHashMap<>();
    for (String entry : table.split("\\|", -1)) {
      String[] sides = entry.split("=", 2);
      letters.put(sides[0], sides[1]);
    }
    return Pattern.compile(
            letters.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|")))
        .matcher(pattern)
        .replaceAll(field -> Matcher.quoteReplacement(requireNonNull(letters.get(field.group()))));
  }
}
