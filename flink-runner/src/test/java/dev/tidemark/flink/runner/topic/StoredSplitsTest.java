package dev.tidemark.flink.runner.topic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class StoredSplitsTest {
  @Test
  void anEnumeratorsStateOfVersionFourIsReadWithItsSplitOfVersionOne() throws IOException {
    byte[] stored =
        HexFormat.of().parseHex("0000000300000001000000010000000c00017400000002000000012a");

    PartitionEnumerator.State state =
        new PartitionEnumerator.StateSerializer().deserialize(4, stored);

    assertThat(state.partitions()).isEqualTo(3);
    assertThat(state.unassigned()).extracting(PartitionSplit::splitId).containsExactly("t-2");
    assertThat(state.unassigned().get(0).position()).containsExactly(42);
  }
}
