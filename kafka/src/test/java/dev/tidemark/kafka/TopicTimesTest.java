package dev.tidemark.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.formats.Columns;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import dev.tidemark.kafka.internal.connect.TopicInputEndpoint;
import dev.tidemark.kafka.internal.source.TopicSource;
import java.time.Year;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TopicTimesTest extends BrokerTest {
  private static final ReadOptions OPTIONS =
      new ReadOptions(
          new Columns("day,at", null, null, null, List.of(), List.of()),
          LayoutOptions.DETECT,
          null,
          null,
          ZoneId.of("Europe/Madrid"),
          null,
          null,
          Year.of(2023));

  private byte[] position;

  private void sendTimes(String day, String... times) throws Exception {
    for (String time : times) {
      sendLater(0, null, "{\"day\":\"%s\",\"at\":\"%s\"}".formatted(day, time));
    }
    flush();
  }

  /** Resumes from the last position, and reads that many events. */
  private List<String> readOn(int events) {
    TopicInputEndpoint input =
        new TopicInputEndpoint(
            TopicAddress.parse(address), OPTIONS, Options.NONE.with(Setting.UNTIL_END, true));
    List<String> times = new ArrayList<>();
    try (TopicSource source =
        new TopicSource(
            input.topicOptions(),
            new PartitionTable(),
            input.newDecoder(Notices.NONE),
            Notices.NONE)) {
      if (position != null) {
        source.resume(position);
      }
      EventBatch batch = new EventBatch(source.schema());
      for (boolean more = true; more; batch.clear()) {
        more = source.read(batch);
        for (int row = 0; row < batch.size(); row++) {
          if (batch.isEvent(row) && times.size() < events) {
            times.add(Texts.time(batch.time(row)));
            position = batch.bookmark().after(row + 1);
          }
        }
      }
    }
    return times;
  }

  @Test
  void theYearAndTheStepOfASeriesAreResumed() throws Exception {
    createTopic(1);
    sendTimes("Dec 31", "12:00");
    sendTimes("May 1", "12:00");
    sendTimes("Oct 27", "00:00", "01:00", "02:00", "02:00");

    assertThat(readOn(2)).containsExactly("2023-12-31T11:00:00Z", "2024-05-01T10:00:00Z");
    assertThat(readOn(3)).endsWith("2024-10-27T00:00:00Z");
    assertThat(readOn(1)).containsExactly("2024-10-27T01:00:00Z");
  }
}
