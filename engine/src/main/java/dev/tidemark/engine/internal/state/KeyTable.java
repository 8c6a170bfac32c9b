package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.ByteDictionary;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.FieldSelector;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** The keys that a stage's state uses. A key's id is reused once nothing refers to it. */
public final class KeyTable {
  private final ByteDictionary dictionary = new ByteDictionary();
  private final Bytes text = new Bytes();
  private int[] references = new int[16];

  /** The id of the row's key. The caller must {@link #retain} it, or {@link #releaseIfUnused}. */
  public int intern(FieldSelector keyFields, EventBatch batch, int row) {
    keyFields.select(batch, row);
    return intern(keyFields.array(), keyFields.start(), keyFields.length());
  }

  private int intern(byte[] bytes, int start, int length) {
    int key = dictionary.intern(bytes, start, length);
    if (key == references.length) {
      references = Arrays.copyOf(references, key + key / 2);
    }
    return key;
  }

  public void retain(int key) {
    references[key]++;
  }

  public void release(int key) {
    references[key]--;
    releaseIfUnused(key);
  }

  public void releaseIfUnused(int key) {
    if (references[key] == 0) {
      dictionary.remove(key);
    }
  }

  /** Orders keys by their text. */
  public int compare(int a, int b) {
    return dictionary.compare(a, b);
  }

  public void copyTo(int key, Bytes target) {
    dictionary.copyTo(key, target);
  }

  public int size() {
    return dictionary.size();
  }

  public long estimatedBytes() {
    return dictionary.estimatedBytes() + (long) Integer.BYTES * references.length;
  }

  public void save(int key, DataOutput out) throws IOException {
    dictionary.copyTo(key, text);
    Stored.writeBytes(text.array(), 0, text.length(), out);
  }

  /** The id of the key that {@link #save} wrote. The caller must {@link #retain} it. */
  public int restore(DataInput in) throws IOException {
    byte[] saved = Stored.readBytes(in);
    return intern(saved, 0, saved.length);
  }
}
