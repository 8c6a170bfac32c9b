package dev.tidemark.formats.number;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.Decimals;
import dev.tidemark.job.internal.setting.Setting;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one column. Its decimal mark is settled when a value first needs it. */
public final class NumberReader {
  /** What a reader may ask about its column, and tell about it. */
  public interface Column {
    /** The table's separator, or 0. */
    char separator();

    /** Shows the column's values from its start, for as long as the taker returns true. */
    void survey(Predicate<String> taker);

    List<String> neighbouringCells();

    void note(String message);

    UsageException refusal(IllegalArgumentException ambiguity);
  }

  /** Null if the mark is settled from the start. */
  private final @Nullable Column column;

  private @Nullable DecimalMark mark;
  private PlainNumbers plainForms = PlainNumbers.WHOLE;

  public NumberReader(@Nullable Column column, @Nullable DecimalMark given) {
    this.column = column;
    if (given != null) {
      settle(given);
    }
  }

  /** A reader of values that cannot be sampled, and are known to have that mark. */
  public static NumberReader withMark(DecimalMark mark) {
    return new NumberReader(null, mark);
  }

  /** A reader of the same column for values that are known to have a decimal point. */
  public NumberReader withPoint() {
    return new NumberReader(column, DecimalMark.POINT);
  }

  /** Sets the row's value, or marks it missing. Returns false if the text is neither. */
  public boolean read(byte[] bytes, int start, int end, DecimalVector target, int row) {
    return plainForms.read(bytes, start, end, target, row)
        || readOtherForms(clean(Texts.decode(bytes, start, end)), target, row);
  }

  /** Reads the usual forms, with the decimal mark if that is settled by now. */
  public PlainNumbers plainForms() {
    return plainForms;
  }

  private boolean readOtherForms(String text, DecimalVector target, int row) {
    if (Texts.isMissing(text)) {
      target.setNull(row);
      return true;
    }
    settleIfNeededFor(text);
    BigDecimal value = markOrUsual().read(text).orElse(null);
    if (value == null || !Decimals.isWithinLimits(value)) {
      return false;
    }
    target.set(row, value);
    return true;
  }

  /** Lets an ambiguity come to light before the run starts. Returns whether the mark is settled. */
  public boolean settleIfNeededFor(String value) {
    String text = clean(value);
    if (mark != null || (text.indexOf('.') < 0 && text.indexOf(',') < 0)) {
      return mark != null;
    }
    Column sampled = requireNonNull(column);
    DecimalMarkDetector detector = new DecimalMarkDetector(sampled.separator());
    if (detector.takesPointOnSight(text)) {
      settle(DecimalMark.POINT);
    } else if (DecimalMark.POINT.read(text).isPresent()
        || DecimalMark.COMMA.read(text).isPresent()) {
      sampled.survey(other -> detector.offer(clean(other)));
      detector.offer(text);
      settleByEvidence(sampled, detector, text);
    }
    return mark != null;
  }

  private void settleByEvidence(Column sampled, DecimalMarkDetector detector, String example) {
    DecimalMark decided;
    try {
      decided = detector.decide(sampled.neighbouringCells());
    } catch (IllegalArgumentException ambiguity) {
      throw sampled.refusal(ambiguity);
    }
    settle(decided);
    if (decided == DecimalMark.COMMA || example.contains(",")) {
      String shown =
          decided.read(example).map(value -> " (" + example + " is " + value + ")").orElse("");
      sampled.note("numbers with a decimal " + decided.label() + shown);
    }
  }

  private void settle(DecimalMark decided) {
    mark = decided;
    plainForms = PlainNumbers.with(decided);
  }

  private DecimalMark markOrUsual() {
    return mark == null ? DecimalMark.POINT : mark;
  }

  private static String clean(String text) {
    return text.replace('\u00A0', ' ').strip();
  }

  /** Completes "the value is not ...", for text that {@link #read} refused. */
  public String expectation(String value) {
    String text = clean(value);
    if (markOrUsual().read(text).isPresent() || text.length() > Decimals.MAX_DIGITS) {
      return "within the limits of "
          + Decimals.MAX_DIGITS
          + " digits and an exponent of "
          + Decimals.MAX_EXPONENT;
    }
    boolean otherMarkFits =
        DecimalMark.POINT.read(text).isPresent() || DecimalMark.COMMA.read(text).isPresent();
    return otherMarkFits
        ? "a number with a decimal "
            + markOrUsual().label()
            + " like the rest (see "
            + Setting.DECIMAL
            + ")"
        : "a number";
  }

  String savedMark() {
    return mark == null ? "" : mark.name();
  }

  void restoreMark(String saved) {
    if (!saved.isEmpty()) {
      settle(DecimalMark.valueOf(saved));
    }
  }
}
