package dev.tidemark.kafka.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;

class PollLimitTest {
  private final PollLimit limit = new PollLimit(1000, 64);

  private boolean isKept(int keyBytes, int headerBytes, int valueBytes) {
    Headers headers = new RecordHeaders().add("h", new byte[headerBytes]);
    byte[] key = limit.keys().deserialize("t", headers, ByteBuffer.allocate(keyBytes));
    byte[] value = limit.values().deserialize("t", headers, ByteBuffer.allocate(valueBytes));
    return !PollLimit.isDropped(new ConsumerRecord<>("t", 0, 0, key, value));
  }

  @Test
  void theFirstRecordIsKeptWhicheverPartOfItIsLarge() {
    for (int[] sizes : new int[][] {{5000, 0, 0}, {0, 5000, 0}, {0, 0, 5000}}) {
      limit.startPoll();
      assertThat(isKept(sizes[0], sizes[1], sizes[2])).isTrue();
      assertThat(isKept(0, 0, 0)).isFalse();
    }
  }

  @Test
  void pollsShrinkAtOnceAndGrowBackWhenTheLargeRecordsAreOver() {
    assertThat(limit.endPoll(1, true)).isTrue();
    assertThat(limit.records()).isEqualTo(1);

    int changes = 0;
    for (int poll = 0; poll < 5000; poll++) {
      limit.startPoll();
      changes += limit.endPoll(limit.records(), false) ? 1 : 0;
    }
    assertThat(limit.records()).isEqualTo(64);
    assertThat(changes).isEqualTo(2);
  }
}
