package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How delimited text protects the separators and line breaks within a cell.
 *
 * @param quote null for the double quote, unless the rows show that it is plain text
 * @param escape null for none
 */
public record Quoting(@Nullable Mark quote, @Nullable Mark escape) implements Serializable {
  public static final Quoting DEFAULT = new Quoting(null, null);

  /** An ASCII character with a role in the text, or none. */
  public record Mark(int code) implements Serializable {
    /** Its code equals no byte. */
    public static final Mark NONE = new Mark(0x100);

    public static Mark parse(String text) {
      if (text.equalsIgnoreCase("none")) {
        return NONE;
      }
      // A shell or a job file may leave a backslash doubled.
      if (!text.matches("\\p{Punct}|\\\\\\\\")) {
        throw new IllegalArgumentException(
            Texts.quote(text)
                + " cannot quote or escape; give one ASCII punctuation mark, or none");
      }
      return new Mark(text.charAt(0));
    }

    @Override
    public String toString() {
      return equals(NONE) ? "none" : Character.toString(code);
    }
  }

  /** Every run asks this, and a record's first {@code equals} is slow to link. */
  public boolean isDefault() {
    return quote == null && escape == null;
  }

  int quoteCode() {
    return quote == null ? '"' : quote.code();
  }

  /** A quote that escapes itself is a doubled quote, which is always read. */
  int escapeCode() {
    return escape == null || escape.code() == quoteCode() ? Mark.NONE.code() : escape.code();
  }

  boolean hasQuote() {
    return quoteCode() != Mark.NONE.code();
  }

  boolean hasEscape() {
    return escapeCode() != Mark.NONE.code();
  }

  /** Whether that character is the quote or the escape, and so cannot be the separator. */
  public boolean uses(char c) {
    return c == quoteCode() || c == escapeCode();
  }

  /** Writers of CSV quote a cell that holds a quote. Many writers of other tables never quote. */
  boolean mayHaveBareQuotes(char separator) {
    return quote == null && separator != ',' && separator != ';';
  }

  Quoting withoutQuote() {
    return new Quoting(Mark.NONE, escape);
  }
}
