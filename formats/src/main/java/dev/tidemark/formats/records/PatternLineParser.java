package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Takes a line's fields from the groups of a {@link LinePattern}. */
final class PatternLineParser implements LineParser {
  private final LinePattern pattern;
  private final Matcher matcher;
  private final int[] positions;
  private final String[] groups;
  private final List<WantedField> wanted;
  private final String remedy;

  /**
   * @param remedy follows the problem of a line that does not match
   */
  PatternLineParser(LinePattern pattern, List<WantedField> wanted, String remedy) {
    this.pattern = pattern;
    this.wanted = wanted;
    this.remedy = remedy;
    matcher = pattern.matcher();
    positions = pattern.header().positionsOf(wanted);
    groups = Arrays.stream(positions).mapToObj(LinePattern::groupName).toArray(String[]::new);
  }

  @Override
  public @Nullable String parse(String line, @Nullable String[] values) {
    try {
      if (!matches(line)) {
        return Texts.quote(line) + " does not match " + pattern.description() + remedy;
      }
    } catch (TooManySteps | StackOverflowError e) {
      return pattern.description()
          + " backtracks too much on this line; make its repeats narrower or possessive";
    }
    for (int field = 0; field < groups.length; field++) {
      String text = matcher.group(groups[field]);
      values[field] = text == null || wanted.get(field).isDeclared() ? text : text.strip();
    }
    return null;
  }

  /** The user's pattern may allow for colours, so it first gets the line as it is. */
  private boolean matches(String line) {
    boolean keepsColours = pattern.writer() != LinePattern.Writer.LOGGER;
    if (find(keepsColours ? line : Colours.removeFrom(line))) {
      return true;
    }
    return keepsColours && Colours.areIn(line) && find(Colours.removeFrom(line));
  }

  private boolean find(String line) {
    return matcher.reset(new MeteredText(line)).find();
  }

  @Override
  public boolean startsRecord(String line) {
    try {
      return matches(line);
    } catch (TooManySteps | StackOverflowError reportedInItsTurn) {
      return true;
    }
  }

  @Override
  public boolean takesFurtherLines(int field) {
    return pattern.isOpenEnded(positions[field]);
  }

  private static final class TooManySteps extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Ends a match that takes far longer than its line warrants. It counts steps, not time. */
  private static final class MeteredText implements CharSequence {
    private final String text;
    private long stepsLeft;

    MeteredText(String text) {
      this.text = text;
      this.stepsLeft = 20_000_000 + 100L * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--stepsLeft < 0) {
        throw new TooManySteps();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
