package dev.tidemark.flink.runner.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.output.TableContents;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.ledger.Fate;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subtask's part of the ledger. It keeps nothing across a checkpoint: its figures go to the
 * ledger's operator ahead of each barrier, which makes them exactly-once at any parallelism.
 */
public final class LedgerReporter {
  private final Consumer<Element> out;
  private final int sideOutput;
  private final @Nullable Figures[] figures;
  private final Map<Integer, KeySpellings> spellingsByStage = new HashMap<>();
  private final int subtask;
  private final int subtasks;
  private int malformedNoted;

  public LedgerReporter(Routes routes, int subtask, int subtasks, Consumer<Element> out) {
    this.out = out;
    this.subtask = subtask;
    this.subtasks = subtasks;
    sideOutput = routes.table(TableContents.SetAside.class);
    figures = new Figures[routes.streams()];
  }

  /** Valid until the next {@link #report}. */
  public Figures of(int stream) {
    Figures own = figures[stream];
    if (own == null) {
      own = new Figures();
      figures[stream] = own;
    }
    return own;
  }

  /** Takes a key that is on its way to that stage. */
  void checkSpelling(int stage, String key) {
    spellingsByStage
        .computeIfAbsent(
            stage,
            none -> new KeySpellings(warning -> out.accept(new Element.Note(false, warning))))
        .onKey(key);
  }

  /** Closes a share, if there is one. A row that is booked as nothing else is counted. */
  public void book(@Nullable LedgerShare ledgerShare, Fate fate, @Nullable Miss miss) {
    if (ledgerShare == null) {
      return;
    }
    if (fate == Fate.FILTERED && ledgerShare.isOfResult()) {
      book(ledgerShare, Fate.COUNTED, null);
    } else if (!ledgerShare.isWhole()) {
      out.accept(new Element.Verdict(ledgerShare, fate, miss));
    } else if (fate != Fate.COUNTED) {
      of(ledgerShare.input()).rows().book(fate, 1);
      if (miss != null) {
        Miss atInput = miss.withTimeOf(ledgerShare.origin());
        setAside(ledgerShare.input(), ledgerShare.origin(), atInput);
        if (fate == Fate.MALFORMED) {
          noteMalformed(ledgerShare.detail(miss.cause()));
        } else {
          of(ledgerShare.input()).lostTimes().include(atInput.time());
        }
      }
    }
  }

  /** Counts a failed result for that stage, and sets it aside. */
  public void failedResult(int stage, Miss miss, SetAsideRow result) {
    of(stage).rows().book(Fate.MALFORMED, 1);
    setAside(
        Routes.NOWHERE,
        new LedgerShare.Origin(0, "", "", result.record(), LedgerShare.Origin.NO_TIME),
        miss);
    noteMalformed(result.detail());
  }

  private void noteMalformed(String detail) {
    if (malformedNoted < Element.Note.MOST_MALFORMED_ROWS) {
      malformedNoted++;
      out.accept(new Element.Note(true, detail));
    }
  }

  public void setAside(int input, LedgerShare.@Nullable Origin origin, Miss miss) {
    if (sideOutput != Routes.NOWHERE) {
      out.accept(new Element.Aside(sideOutput, input, requireNonNull(origin), miss));
    }
  }

  public void reportBudget(int input, BudgetReport report) {
    out.accept(new Element.Budget(input, subtask, subtasks, report));
  }

  public void report() {
    for (int stream = 0; stream < figures.length; stream++) {
      Figures own = figures[stream];
      if (own != null) {
        figures[stream] = null;
        out.accept(new Element.Report(stream, subtask, subtasks, own));
      }
    }
  }
}
