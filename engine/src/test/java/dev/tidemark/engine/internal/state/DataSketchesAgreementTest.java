package dev.tidemark.engine.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.tdigest.TDigestDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sketches read what DataSketches wrote, and go on from it as that library would. */
@EnabledOnJre(
    value = {JRE.JAVA_17, JRE.JAVA_21},
    disabledReason = "DataSketches needs Java 17 or 21")
class DataSketchesAgreementTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 100, 384, 385, 1000, 5000, 12_000, 300_000})
  void hyperLogLog(int count) {
    Union theirs = new Union(12);
    HyperLogLog ours = new HyperLogLog();
    for (int i = 0; i < count; i++) {
      byte[] text = ("\té" + "x".repeat(i % 40) + i).getBytes(UTF_8);
      theirs.update(ByteBuffer.wrap(text, 1, text.length - 1));
      ours.add(text, 1, text.length - 1);
    }
    double expected = theirs.getCompositeEstimate();
    byte[] stored = theirs.getResult(TgtHllType.HLL_8).toCompactByteArray();

    assertThat(HyperLogLog.of(stored).toBytes()).isEqualTo(ours.toBytes());
    assertThat(HllSketch.heapify(ours.toBytes()).getCompositeEstimate())
        .isCloseTo(expected, within(1e-6));
    assertThat((double) ours.estimate())
        .isCloseTo(expected, within(count <= 384 ? 0.1 : 0.01 * count));
  }

  /** Without equal values, since the library orders those at random. */
  @Test
  void tDigestsGetTheSameCentroids() {
    Random dice = new Random(1);
    TDigestDouble theirs = new TDigestDouble((short) 200);
    TDigest ours = new TDigest();
    for (int round = 0; round < 30; round++) {
      double[] values = dice.doubles(1000).map(x -> 1e6 * x * x - 5).toArray();
      TDigestDouble part = round % 3 == 2 ? new TDigestDouble((short) 200) : theirs;
      Arrays.stream(values).forEach(part::update);
      part.compress();
      if (round % 3 == 2) {
        theirs.merge(part);
        ours.addAll(TDigest.of(part.toByteArray()));
      } else {
        ours.addAll(values, values.length);
      }
      assertThat(ours.toBytes()).isEqualTo(theirs.toByteArray());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 100, 1_000_000})
  void aStoredTDigestGivesTheSameRanks(int differentValues) {
    Random dice = new Random(differentValues);
    double[] values =
        dice.doubles(5000).map(x -> Math.floor(x * x * differentValues) / 8).toArray();
    TDigestDouble theirs = new TDigestDouble((short) 200);
    Arrays.stream(values).forEach(theirs::update);
    TDigest ours = TDigest.of(theirs.toByteArray());

    for (double value : values) {
      double between = Math.min(value + dice.nextDouble(), ours.max());
      assertThat(ours.rank(value)).isEqualTo(theirs.getRank(value));
      assertThat(ours.rank(between)).isEqualTo(theirs.getRank(between));
    }
  }
}
