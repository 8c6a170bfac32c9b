package dev.tidemark.kafka.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class TopicBookmarkTest {
  private static final String FORMAT_ONE =
      "000000026964000000010700000001000000000000000d00000000000000140100000000000000006400000000000000660000000000002328";

  @Test
  void formatOneIsWrittenAndRead() {
    Lane lane = new Lane(new TopicPartition("t", 0), 0, new LaneProgress(10, 20));
    TopicBookmark bookmark = new TopicBookmark("id", new byte[] {7}, List.of(lane));
    bookmark.add(0, TopicBookmark.ANNOUNCED, TopicBookmark.NO_TIME);
    bookmark.add(0, 10, 100);
    bookmark.add(0, 11, 9000);
    bookmark.add(0, 12, 102);
    bookmark.add(0, 19, 103);

    assertThat(bookmark.after(4)).asHexString().isEqualToIgnoringCase(FORMAT_ONE);
    TopicBookmark.Position position =
        TopicBookmark.Position.read(HexFormat.of().parseHex(FORMAT_ONE));
    assertThat(position.topicId()).isEqualTo("id");
    LaneProgress progress = position.partitions().get(0);
    assertThat(List.of(progress.next, progress.end, progress.reached))
        .containsExactly(13L, 20L, 100L);
    progress.onEvent(103);
    assertThat(progress.reached).isEqualTo(102);
  }
}
