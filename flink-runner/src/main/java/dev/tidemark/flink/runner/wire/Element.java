package dev.tidemark.flink.runner.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Change;
import dev.tidemark.job.internal.ledger.Fate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that operators send each other. Each element has an address, as {@link Routes} gives them.
 */
public sealed interface Element {
  int to();

  /** What Flink partitions by: a key's bytes, one to a character, so that it sorts like them. */
  default String key() {
    return "";
  }

  /**
   * A row for a stage or a table.
   *
   * @param port which of the stage's inputs it is from
   * @param ledgerShare null if a stage made the row, or it has been booked
   */
  record Row(
      int to,
      int port,
      String key,
      long time,
      Change change,
      boolean isEarly,
      RowValues rowValues,
      @Nullable LedgerShare ledgerShare)
      implements Element {}

  /** A topic's record on its way from the source to its input operator. */
  record Decoded(
      long time,
      long deadline,
      boolean isMarker,
      long sender,
      RowValues rowValues,
      LedgerShare ledgerShare)
      implements Element {
    @Override
    public int to() {
      return Routes.TOPIC_INPUT;
    }
  }

  /**
   * The watermark of one of a stage's inputs, in a job that is one chain. For a topic's input
   * operator, it is the highest watermark that the operator may pass on.
   */
  record Mark(int to, int port, long watermark) implements Element {}

  /**
   * Tells a window whose keys have their own watermarks, in a job that is one chain, that it has
   * had a row of an input and the watermark that this caused.
   */
  record StepEnd(int to) implements Element {}

  /** A window's early results are due, in a job that is one chain. */
  record EarlyTick(int to) implements Element {}

  /** A window's result for a table. The values hold its key and its aggregates. */
  record Result(int to, long start, long end, Change change, boolean isEarly, RowValues rowValues)
      implements Element {}

  /** A row for the side output. The input of a failed result is {@link Routes#NOWHERE}. */
  record Aside(int to, int input, LedgerShare.Origin origin, Miss miss) implements Element {}

  /** A rise of the inputs' watermark, for its table. */
  record Rise(int to, long rows, long watermark) implements Element {}

  /** What became of a row in one or more of its branches. */
  record Verdict(LedgerShare ledgerShare, Fate fate, @Nullable Miss miss) implements Element {
    @Override
    public int to() {
      return Routes.BRANCHES;
    }

    @Override
    public String key() {
      LedgerShare.Origin origin = requireNonNull(ledgerShare.origin());
      return ledgerShare.input() + " " + origin.number() + " " + origin.partition();
    }
  }

  /** What one subtask has seen of one stream since its last report. */
  record Report(int stream, int subtask, int subtasks, Figures figures) implements Element {
    @Override
    public int to() {
      return Routes.LEDGER;
    }
  }

  /** What one reader of an input has seen of its budget, in place of what it reported before. */
  record Budget(int input, int subtask, int subtasks, BudgetReport report) implements Element {
    @Override
    public int to() {
      return Routes.LEDGER;
    }
  }

  /**
   * All that one source has lost before it could be read, in place of what it reported before.
   *
   * @param source a name that is the same in every run
   */
  record Gaps(String source, List<String> clauses) implements Element {
    @Override
    public int to() {
      return Routes.LEDGER;
    }
  }

  /** A warning for the user, or what is wrong with a row that cannot be read. */
  record Note(boolean isMalformedRow, String text) implements Element {
    public static final int MOST_MALFORMED_ROWS = 3;

    @Override
    public int to() {
      return Routes.LEDGER;
    }
  }
}
