package dev.tidemark.job.internal.data;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Words;
import java.util.Arrays;

/**
 * Gives byte strings small, dense ids, and reuses the ids of removed ones. Finding a known string
 * allocates nothing, and one of up to eight bytes is stored and compared as a single word.
 */
public final class ByteDictionary {
  public static final int ABSENT = -1;

  private static final int EMPTY = -1;
  private static final int BYTES_PER_ID = 20;

  /** Up to this size the table is kept sparser, since each collision is a mispredicted branch. */
  private static final int SMALL_TABLE = 1 << 15;

  /** From this size on, the table no longer stays in the cache. */
  private static final int LARGE_TABLE = 1 << 17;

  /**
   * Ids by hash, with linear probing; at most half full. The bits that no id needs hold those of
   * the hash, so a probe passes over other strings without reading them.
   */
  private int[] table = emptyTable(256);

  private long[] heads = new long[16];
  private int[] lengths = new int[16];

  /** For a removed id, the next removed id instead. */
  private int[] hashes = new int[16];

  private byte[][] longStrings = new byte[16][];
  private int idLimit;
  private int firstFree = EMPTY;
  private int size;
  private long longStringBytes;

  /** Takes what is read only to bring it into the cache, so that the compiler keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private long preloaded;

  /** The string's id; a new one if it was not in the dictionary. */
  public int intern(byte[] bytes, int offset, int length) {
    long head = Words.head(bytes, offset, length);
    int hash = hash(head, bytes, offset, length);
    int mask = table.length - 1;
    for (int position = hash & mask; ; position = (position + 1) & mask) {
      int entry = table[position];
      if (entry == EMPTY) {
        return add(position, hash, bytes, offset, length);
      }
      if (mayBe(entry, hash) && isEqual(entry & mask, head, bytes, offset, length)) {
        return entry & mask;
      }
    }
  }

  public boolean contains(byte[] bytes, int offset, int length) {
    return find(bytes, offset, length) != ABSENT;
  }

  /** The string's id, or {@link #ABSENT}. */
  public int find(byte[] bytes, int offset, int length) {
    long head = Words.head(bytes, offset, length);
    int mask = table.length - 1;
    int hash = hash(head, bytes, offset, length);
    for (int at = hash & mask; table[at] != EMPTY; at = (at + 1) & mask) {
      if (mayBe(table[at], hash) && isEqual(table[at] & mask, head, bytes, offset, length)) {
        return table[at] & mask;
      }
    }
    return ABSENT;
  }

  /**
   * Sets {@code idsByRow} to the id of each selected text, or to {@link #ABSENT}. Each step is a
   * loop of its own, so that a large dictionary waits for memory once for many rows.
   */
  public void findAll(TextVector texts, Selection rows, int[] idsByRow) {
    if (table.length < LARGE_TABLE && longStringBytes == 0) {
      findAllShort(texts, rows, idsByRow);
      return;
    }
    hashAll(texts, rows, idsByRow);
    if (table.length >= LARGE_TABLE) {
      preloadTable(rows, idsByRow);
    }
    probeAll(rows, idsByRow);
    confirmAll(texts, rows, idsByRow);
  }

  /** For a dictionary that stays in the cache, and whose strings are each a single word. */
  private void findAllShort(TextVector texts, Selection rows, int[] idsByRow) {
    int mask = table.length - 1;
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      long head = texts.head(row);
      int at = spread(mix(head)) & mask;
      while (table[at] != EMPTY
          && (heads[table[at] & mask] != head || lengths[table[at] & mask] != texts.length(row))) {
        at = (at + 1) & mask;
      }
      idsByRow[row] = table[at] == EMPTY ? ABSENT : table[at] & mask;
    }
  }

  private static void hashAll(TextVector texts, Selection rows, int[] hashesByRow) {
    byte[] bytes = texts.array();
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      hashesByRow[row] = hash(texts.head(row), bytes, texts.start(row), texts.length(row));
    }
  }

  private void preloadTable(Selection rows, int[] hashesByRow) {
    long read = 0;
    for (int i = 0; i < rows.size(); i++) {
      read += table[hashesByRow[rows.row(i)] & (table.length - 1)];
    }
    preloaded += read;
  }

  /** Replaces each hash with the id of the first string that has it. */
  private void probeAll(Selection rows, int[] hashesThenIds) {
    int mask = table.length - 1;
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      int hash = hashesThenIds[row];
      int at = hash & mask;
      while (!mayBe(table[at], hash) && table[at] != EMPTY) {
        at = (at + 1) & mask;
      }
      hashesThenIds[row] = table[at] == EMPTY ? ABSENT : table[at] & mask;
    }
  }

  private void confirmAll(TextVector texts, Selection rows, int[] idsByRow) {
    byte[] bytes = texts.array();
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      int id = idsByRow[row];
      if (id != ABSENT
          && !isEqual(id, texts.head(row), bytes, texts.start(row), texts.length(row))) {
        idsByRow[row] = find(bytes, texts.start(row), texts.length(row));
      }
    }
  }

  /** Brings those strings into the cache. An id may be one that is not in use. */
  public void preload(int[] ids, int count) {
    long read = 0;
    for (int i = 0; i < count; i++) {
      read += heads[ids[i]] + lengths[ids[i]];
    }
    for (int i = 0; longStringBytes > 0 && i < count; i++) {
      byte[] whole = longStrings[ids[i]];
      read += whole == null ? 0 : whole[whole.length - 1];
    }
    preloaded += read;
  }

  /** Brings into the cache what {@link #remove} reads for those ids. */
  public void preloadForRemoval(int[] ids, int count) {
    long read = 0;
    for (int i = 0; i < count; i++) {
      read += hashes[ids[i]];
    }
    for (int i = 0; i < count; i++) {
      read += table[hashes[ids[i]] & (table.length - 1)];
    }
    preloaded += read;
  }

  private boolean mayBe(int entry, int hash) {
    return ((entry ^ hash) & -table.length) == 0;
  }

  private boolean isEqual(int id, long head, byte[] bytes, int offset, int length) {
    return heads[id] == head
        && lengths[id] == length
        && (length <= Long.BYTES
            || Arrays.equals(longStrings[id], 0, length, bytes, offset, offset + length));
  }

  private static int hash(long head, byte[] bytes, int offset, int length) {
    long hash = mix(head);
    for (int done = Long.BYTES; done < length; done += Long.BYTES) {
      hash = mix(hash ^ Words.head(bytes, offset + done, length - done));
    }
    return spread(hash);
  }

  private static int spread(long hash) {
    return (int) ((hash * 0x9E3779B97F4A7C15L) >>> 32);
  }

  private static long mix(long value) {
    long product = value * 0xD6E8FEB86659FD93L;
    return product ^ (product >>> 32);
  }

  private int add(int position, int hash, byte[] bytes, int offset, int length) {
    int id = newId();
    heads[id] = Words.head(bytes, offset, length);
    lengths[id] = length;
    hashes[id] = hash;
    if (length > Long.BYTES) {
      longStrings[id] = Arrays.copyOfRange(bytes, offset, offset + length);
      longStringBytes += Bytes.heapBytesOf(length);
    }
    table[position] = (hash & -table.length) | id;
    if (++size > table.length / (table.length < SMALL_TABLE ? 16 : 2)) {
      growTable();
    }
    return id;
  }

  private int newId() {
    if (firstFree != EMPTY) {
      int id = firstFree;
      firstFree = hashes[id];
      return id;
    }
    if (idLimit == heads.length) {
      int capacity = idLimit + idLimit / 2;
      heads = Arrays.copyOf(heads, capacity);
      lengths = Arrays.copyOf(lengths, capacity);
      hashes = Arrays.copyOf(hashes, capacity);
      longStrings = Arrays.copyOf(longStrings, capacity);
    }
    return idLimit++;
  }

  private void growTable() {
    int[] larger = emptyTable(2 * table.length);
    int mask = larger.length - 1;
    // It grows only at its greatest size so far, when no id is free.
    for (int id = 0; id < idLimit; id++) {
      int position = hashes[id] & mask;
      while (larger[position] != EMPTY) {
        position = (position + 1) & mask;
      }
      larger[position] = (hashes[id] & ~mask) | id;
    }
    table = larger;
  }

  public void remove(int id) {
    int mask = table.length - 1;
    int hole = hashes[id] & mask;
    while ((table[hole] & mask) != id) {
      hole = (hole + 1) & mask;
    }
    // Close the hole with any later entry whose probe passed through it.
    for (int next = (hole + 1) & mask; table[next] != EMPTY; next = (next + 1) & mask) {
      if (((next - hashes[table[next] & mask]) & mask) >= ((next - hole) & mask)) {
        table[hole] = table[next];
        hole = next;
      }
    }
    table[hole] = EMPTY;
    if (lengths[id] > Long.BYTES) {
      longStringBytes -= Bytes.heapBytesOf(lengths[id]);
      longStrings[id] = null;
    }
    hashes[id] = firstFree;
    firstFree = id;
    size--;
  }

  public int size() {
    return size;
  }

  /** Replaces the contents of {@code target} with the string. */
  public void copyTo(int id, Bytes target) {
    target.clear();
    if (lengths[id] > Long.BYTES) {
      target.append(longStrings[id], 0, lengths[id]);
    } else {
      target.appendWord(heads[id], lengths[id]);
    }
  }

  /**
   * The string's word at that index, padded with zeros. Of two strings whose earlier words are
   * equal, the one with the lower unsigned word comes first.
   */
  public long sortWord(int id, int index) {
    int start = index * Long.BYTES;
    long word = 0;
    if (index == 0) {
      word = heads[id];
    } else if (start < lengths[id]) {
      word = Words.head(longStrings[id], start, lengths[id] - start);
    }
    return Long.reverseBytes(word);
  }

  /** Orders by unsigned bytes, which for UTF-8 is the order of code points. */
  public int compare(int a, int b) {
    if (heads[a] != heads[b]) {
      return Long.compareUnsigned(sortWord(a, 0), sortWord(b, 0));
    }
    return lengths[a] > Long.BYTES && lengths[b] > Long.BYTES
        ? Arrays.compareUnsigned(longStrings[a], longStrings[b])
        : Integer.compare(lengths[a], lengths[b]);
  }

  public long estimatedBytes() {
    return (long) Integer.BYTES * table.length
        + (long) BYTES_PER_ID * heads.length
        + longStringBytes;
  }

  private static int[] emptyTable(int capacity) {
    int[] table = new int[capacity];
    Arrays.fill(table, EMPTY);
    return table;
  }
}
