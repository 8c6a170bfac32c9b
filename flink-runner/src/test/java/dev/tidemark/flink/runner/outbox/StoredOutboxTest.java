package dev.tidemark.flink.runner.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class StoredOutboxTest {
  @Test
  void aWritersStateOfVersionThreeAndABatchOfVersionTwoAreRead() throws IOException {
    byte[] state = HexFormat.of().parseHex("0001610000000000000007");
    byte[] batch = HexFormat.of().parseHex("000161000000000000000700016600000002000000000000002a");

    assertThat(new OutboxWriter.StateSerializer().deserialize(3, state))
        .isEqualTo(new OutboxWriter.State("a", 7));
    assertThat(new Pending.Serializer().deserialize(2, batch))
        .isEqualTo(new Pending.Batch("a", 7, "f", 2, 42));
  }
}
