package dev.tidemark.formats.records;

import dev.tidemark.core.strategy.Stateful;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds records of one format in a buffer. An instance serves one pass over one input. */
interface RecordScanner extends Stateful {
  int NEED_MORE = -1;

  /**
   * Scans one record, or one stretch between records, from {@code start < limit}. A line ends at CR
   * or LF; the reader drops the LF of a CRLF.
   *
   * @param atEnd whether the input ends at the limit, in which case there is no asking for more
   * @return the position after what it scanned, or {@link #NEED_MORE}
   * @throws BrokenInputException if the rest of the input cannot be told into records
   */
  int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record);

  /**
   * Makes scanners that find the same records a block at a time; null if the format has none. The
   * result is the same object for as long as the scanners that it has made are right.
   */
  default @Nullable Supplier<BlockScanner> blockScanners() {
    return null;
  }

  /**
   * Asked when the record just scanned could not be read as an event, to keep such checks off the
   * hot path. Returns null if it is a malformed row; otherwise it is no row at all, and the result
   * is what to call it in a note, or empty if it deserves none.
   */
  default @Nullable String excuse(byte[] buffer, ScannedRecord record) {
    return null;
  }

  /** After {@link #NEED_MORE}: why the record has not ended, if it is more than just long. */
  default Optional<BrokenInputException> whyUnfinished() {
    return Optional.empty();
  }

  /**
   * After {@link #NEED_MORE}: whether the record is whole, and waits only for lines that might
   * continue it.
   */
  default boolean holdsRecord() {
    return false;
  }

  /** Makes the next scan return the record that is held, since live input has no more for now. */
  default void releaseRecord() {}

  /** Called after the last record. */
  default void onEnd() {}
}
