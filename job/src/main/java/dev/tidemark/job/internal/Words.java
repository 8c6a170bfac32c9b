package dev.tidemark.job.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes byte arrays eight bytes at a time. The first byte is a word's lowest. */
public final class Words {
  /** The high bit of each byte: set in a word only by text that is not ASCII. */
  public static final long HIGH_BITS = 0x8080808080808080L;

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  public static long get(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  public static void put(byte[] bytes, int offset, long word) {
    LONGS.set(bytes, offset, word);
  }

  /** The first {@code length} bytes, at most eight, filled up with zeros. */
  public static long head(byte[] bytes, int offset, int length) {
    if (offset + Long.BYTES > bytes.length) {
      return headAtEndOfArray(bytes, offset, length);
    }
    long word = get(bytes, offset);
    return length >= Long.BYTES ? word : word & ~(-1L << (length << 3));
  }

  private static long headAtEndOfArray(byte[] bytes, int offset, int length) {
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[offset + i] & 0xFFL) << (i << 3);
    }
    return word;
  }

  /** A word with that byte in each position. */
  public static long repeat(int value) {
    return (value & 0xFFL) * LOW_BITS;
  }

  /** The high bit of exactly those bytes that are equal in the two words. */
  public static long equalBytes(long word, long pattern) {
    long difference = word ^ pattern;
    return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
  }

  /** The high bit of exactly those bytes that are below {@code bound}, which is at most 128. */
  public static long bytesBelow(long word, int bound) {
    return ~(((word & ~HIGH_BITS) + repeat(0x80 - bound)) | word) & HIGH_BITS;
  }

  /** The position, 0 to 7, of the first byte that is marked in such a mask; 8 if none is. */
  public static int firstMarked(long mask) {
    return Long.numberOfTrailingZeros(mask) >>> 3;
  }
}
