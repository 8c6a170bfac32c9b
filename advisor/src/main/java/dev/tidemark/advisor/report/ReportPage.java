package dev.tidemark.advisor.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One HTML file with its styles, scripts and data inside. Its policy forbids it to fetch anything.
 */
public final class ReportPage {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  private ReportPage() {}

  /**
   * Users' text reaches the page only within the data, and its script sets that only as text.
   *
   * @param json the fields of {@link AdviceFields#page}
   */
  public static String render(String json) {
    Map<String, String> parts =
        Map.of(
            "styles",
            resource(UPLOT + "dist/uPlot.min.css") + resource("report.css"),
            "library",
            "/*\n"
                + resource(UPLOT + "LICENSE")
                + "*/\n"
                + resource(UPLOT + "dist/uPlot.iife.min.js"),
            "script",
            resource("durations.js") + resource("report.js"),
            // Without its opening bracket no text can end the script element or start a comment.
            "data",
            json.replace("<", "\\u003c"));
    return Pattern.compile("\\{\\{(\\w+)}}")
        .matcher(resource("report.html"))
        .replaceAll(slot -> Matcher.quoteReplacement(requireNonNull(parts.get(slot.group(1)))));
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(ReportPage.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
