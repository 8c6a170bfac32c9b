package dev.tidemark.flink.runner.wire;

import dev.tidemark.engine.internal.BudgetOutcome;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one reader has seen of its input's budget since the job's first row. It goes by the input's
 * own watermark, so it only explains; the ledger decides whether the budget held.
 */
public record BudgetReport(long lateRows, BudgetOutcome outcome) {
  public void write(DataOutput out) throws IOException {
    out.writeLong(lateRows);
    out.writeDouble(outcome.budget());
    Stored.writeTexts(outcome.whyMissed().stream().toList(), out);
    writeSenders(outcome.lateSenders(), out);
    out.writeLong(outcome.usualWaitMillis());
    BudgetOutcome.Wait wait = outcome.outstandingWait().orElse(null);
    out.writeBoolean(wait != null);
    if (wait != null) {
      out.writeLong(wait.millis());
      Stored.writeText(wait.cause(), out);
      writeSenders(wait.senders(), out);
    }
  }

  public static BudgetReport read(DataInput in) throws IOException {
    return new BudgetReport(
        in.readLong(),
        new BudgetOutcome(
            in.readDouble(),
            Stored.readTexts(in).stream().findAny(),
            readSenders(in),
            in.readLong(),
            in.readBoolean()
                ? Optional.of(
                    new BudgetOutcome.Wait(in.readLong(), Stored.readText(in), readSenders(in)))
                : Optional.empty()));
  }

  private static void writeSenders(List<BudgetOutcome.Sender> senders, DataOutput out)
      throws IOException {
    out.writeInt(senders.size());
    for (BudgetOutcome.Sender sender : senders) {
      Stored.writeText(sender.name(), out);
      out.writeDouble(sender.share());
    }
  }

  private static List<BudgetOutcome.Sender> readSenders(DataInput in) throws IOException {
    List<BudgetOutcome.Sender> senders = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      senders.add(new BudgetOutcome.Sender(Stored.readText(in), in.readDouble()));
    }
    return senders;
  }
}
