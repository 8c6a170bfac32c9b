package dev.tidemark.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;

class SaturatingTest {
  private static final long[] EDGES = {
    Long.MIN_VALUE,
    Long.MIN_VALUE + 1,
    -(1L << 32),
    -2,
    -1,
    0,
    1,
    2,
    1L << 31,
    1L << 32,
    Long.MAX_VALUE
  };

  @Test
  void equalsClampedExactArithmetic() {
    for (long a : EDGES) {
      for (long b : EDGES) {
        BigInteger x = BigInteger.valueOf(a);
        BigInteger y = BigInteger.valueOf(b);
        assertThat(Saturating.add(a, b)).isEqualTo(clamp(x.add(y)));
        assertThat(Saturating.subtract(a, b)).isEqualTo(clamp(x.subtract(y)));
        assertThat(Saturating.multiply(a, b)).isEqualTo(clamp(x.multiply(y)));
      }
    }
  }

  private static long clamp(BigInteger value) {
    return value
        .max(BigInteger.valueOf(Long.MIN_VALUE))
        .min(BigInteger.valueOf(Long.MAX_VALUE))
        .longValueExact();
  }
}
