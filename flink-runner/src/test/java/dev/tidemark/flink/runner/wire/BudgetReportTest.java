package dev.tidemark.flink.runner.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.internal.BudgetOutcome;
import dev.tidemark.job.internal.Stored;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BudgetReportTest {
  /** As version 3 of the ledger's state has it. */
  private static final String STORED =
      "00000000000000073f847ae147ae147b00000001000000037768790000000100000001613fe0000000000000"
          + "0000000000000014010000000000000bb8000000046c6f6e670000000100000001613fe0000000000000";

  @Test
  void aStoredReportIsReadAndWrittenAlike() throws IOException {
    List<BudgetOutcome.Sender> senders = List.of(new BudgetOutcome.Sender("a", 0.5));
    BudgetReport report =
        new BudgetReport(
            7,
            new BudgetOutcome(
                0.01,
                Optional.of("why"),
                senders,
                20,
                Optional.of(new BudgetOutcome.Wait(3000, "long", senders))));

    assertThat(HexFormat.of().formatHex(Stored.toBytes(report::write))).isEqualTo(STORED);
    assertThat(
            BudgetReport.read(
                new DataInputStream(new ByteArrayInputStream(HexFormat.of().parseHex(STORED)))))
        .isEqualTo(report);
  }
}
