package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * A histogram of lateness whose older weights can decay. Buckets are exact up to 32 ms, and then
 * there are 16 to each doubling, so a bucket's bound is at most 6% above the values in it. Memory
 * grows to the highest bucket used.
 */
public final class LatenessHistogram {
  /** Enough for 139 years. Anything later goes in the last bucket. */
  static final int BUCKETS = 16 * 39 + 1;

  private static final int EXACT = 32;
  private static final int PER_DOUBLING = 16;

  /** Adding and subtracting this drops a weight before it is denormal and slow, with no branch. */
  private static final double NEGLIGIBLE = 1e-30;

  private double[] weights = new double[0];
  private double total;

  static int bucketOf(long millis) {
    if (millis <= EXACT) {
      return (int) Math.max(millis, 0);
    }
    int shift = 59 - Long.numberOfLeadingZeros(millis - 1);
    return Math.min(BUCKETS - 1, shift * PER_DOUBLING + (int) ((millis - 1) >> shift) + 1);
  }

  /** The greatest lateness in the bucket. */
  static long boundOf(int bucket) {
    if (bucket <= EXACT) {
      return bucket;
    }
    return ((bucket - 1) % PER_DOUBLING + PER_DOUBLING + 1L) << ((bucket - 1) / PER_DOUBLING - 1);
  }

  public void add(long latenessMillis) {
    add(latenessMillis, 1);
  }

  void add(long latenessMillis, double weight) {
    int bucket = bucketOf(latenessMillis);
    if (bucket >= weights.length) {
      reserve(bucket + 1);
    }
    weights[bucket] += weight;
    total += weight;
  }

  /** Multiplies every weight by a factor from 0 to 1. */
  public void fade(double factor) {
    for (int bucket = 0; bucket < weights.length; bucket++) {
      weights[bucket] = (weights[bucket] * factor + NEGLIGIBLE) - NEGLIGIBLE;
    }
    total *= factor;
  }

  /** Removes all weight. */
  void clear() {
    Arrays.fill(weights, 0);
    total = 0;
  }

  /** Adds the other's weights, multiplied by that factor. */
  void add(LatenessHistogram other, double factor) {
    reserve(other.weights.length);
    for (int bucket = 0; bucket < other.weights.length; bucket++) {
      weights[bucket] += factor * other.weights[bucket];
    }
    total += factor * other.total;
  }

  private void reserve(int buckets) {
    if (buckets > weights.length) {
      weights = Arrays.copyOf(weights, Math.min(BUCKETS, buckets + PER_DOUBLING));
    }
  }

  public double total() {
    return total;
  }

  /** No bucket from this one on has any weight. */
  int buckets() {
    return weights.length;
  }

  double weight(int bucket) {
    return bucket < weights.length ? weights[bucket] : 0;
  }

  /** The least bound that at most that share of the weight lies above. */
  public long boundExceededBy(double share) {
    double allowed = share * total;
    int bucket = Math.max(0, weights.length - 1);
    for (double above = weight(bucket); bucket > 0 && above <= allowed; above += weights[bucket]) {
      bucket--;
    }
    return boundOf(bucket);
  }

  public void save(DataOutput out) throws IOException {
    out.writeDouble(total);
    out.writeShort(weights.length);
    for (double weight : weights) {
      out.writeDouble(weight);
    }
  }

  public void restore(DataInput in) throws IOException {
    total = in.readDouble();
    weights = new double[in.readUnsignedShort()];
    for (int bucket = 0; bucket < weights.length; bucket++) {
      weights[bucket] = in.readDouble();
    }
  }
}
