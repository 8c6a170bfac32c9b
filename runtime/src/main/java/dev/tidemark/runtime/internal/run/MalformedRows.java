package dev.tidemark.runtime.internal.run;

import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.formats.records.ReadingHint;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.connect.Console;
import java.util.ArrayList;
import java.util.List;

/**
 * Warns of the first few rows that cannot be read, and fails a command that could read none of an
 * input.
 */
public final class MalformedRows implements Sink {
  private static final int ROWS_SHOWN = 3;

  private final Console console;
  private final List<String> first = new ArrayList<>();
  private String firstRecord = "";

  public MalformedRows(Console console) {
    this.console = console;
  }

  @Override
  public void setAside(SetAsideRow row) {
    if (!row.isReadable() && first.size() < ROWS_SHOWN) {
      if (first.isEmpty()) {
        firstRecord = row.record();
      }
      note(row.detailWithInput());
    }
  }

  /** Takes the place and the cause of a row that could not be read. */
  public void note(String detail) {
    first.add(detail);
    console.warning("set aside " + detail);
  }

  /** One unreadable input spoils a job's results, even if its other inputs are sound. */
  public void failIfAllOfAnInput(RunReport report) {
    failIfAll(report.ledger().read(), report.ledger().malformed());
    for (InputReport input : report.inputs()) {
      if (input.ledger().read() > 0 && input.ledger().malformed() == input.ledger().read()) {
        throw new TidemarkException(
            "no row of input "
                + Texts.quote(input.spec().name())
                + " could be read, so the results lack it; "
                + Setting.SIDE_OUTPUT
                + " gives the reason for each row");
      }
    }
  }

  public void failIfAll(long read, long malformed) {
    if (read > 0 && malformed == read) {
      throw new TidemarkException(
          "no row could be read; "
              + (first.isEmpty()
                  ? "run without the checkpoint to see why"
                  : "the first is "
                      + first.get(0)
                      + ReadingHint.forUnreadable(firstRecord, first.get(0))));
    }
  }
}
