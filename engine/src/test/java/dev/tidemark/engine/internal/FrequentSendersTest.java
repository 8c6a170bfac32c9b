package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the shares to those of a model that keeps every sender. */
class FrequentSendersTest {
  private static final Schema SCHEMA = Schema.ofFields(List.of("host"), List.of());

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void heavySendersAreNamedAmongManyAndNeverOverstated(int seed) {
    Random dice = new Random(seed);
    SenderColumn column = new SenderColumn(SCHEMA, 0);
    FrequentSenders senders = new FrequentSenders(column);
    EventBatch batch = new EventBatch(SCHEMA);
    int row = batch.startRow();
    Map<String, Double> model = new HashMap<>();
    for (int count = 1; count <= 20_000; count++) {
      boolean isHeavy = dice.nextInt(10) == 0;
      String name = isHeavy ? "heavy " + dice.nextInt(2) : "light " + dice.nextInt(10_000);
      double weight = 1 + dice.nextInt(isHeavy ? 2000 : 100);
      batch.texts(0).set(row, name);
      senders.add(column.numberAt(batch, row), weight, batch, row);
      model.merge(name, weight, Double::sum);
      if (count % 3000 == 0) {
        byte[] saved = Stored.toBytes(senders::save);
        senders = new FrequentSenders(column);
        Stored.fromBytes(saved, senders::restore);
      }
    }

    double total = model.values().stream().mapToDouble(Double::doubleValue).sum();
    List<BudgetOutcome.Sender> named = senders.standingOutFrom(new FrequentSenders(column));
    assertThat(named)
        .extracting(BudgetOutcome.Sender::name)
        .containsExactlyInAnyOrder("heavy 0", "heavy 1");
    for (BudgetOutcome.Sender sender : named) {
      double share = model.get(sender.name()) / total;
      assertThat(sender.share()).isBetween(share - 1.0 / 17, share);
    }
  }
}
