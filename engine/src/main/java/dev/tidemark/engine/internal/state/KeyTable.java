package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.ByteDictionary;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.EventBatch;
import java.util.Arrays;

/** The keys that open windows use. A key's id is reused once nothing refers to it. */
public final class KeyTable {
  private final ByteDictionary dictionary = new ByteDictionary();
  private int[] references = new int[16];

  /** The id of the row's key. The caller must {@link #retain} it, or {@link #releaseIfUnused}. */
  public int intern(EventBatch batch, int row) {
    int key = dictionary.intern(batch.keys().array(), batch.keyStart(row), batch.keyLength(row));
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
}
