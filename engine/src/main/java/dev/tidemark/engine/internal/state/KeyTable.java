package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.ByteDictionary;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.NumberSpellings;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.TextVector;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The keys that a stage's state uses. A key's id is reused once nothing refers to it. */
public final class KeyTable {

  private final ByteDictionary dictionary = new ByteDictionary();
  private final Bytes text = new Bytes();
  private int[] references = new int[16];
  private @Nullable NumberSpellings spellings;

  /** Takes what is read only to bring it into the cache, so that the compiler keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private long preloaded;

  /** The id of the row's key. The caller must {@link #retain} it, or {@link #releaseIfUnused}. */
  public int intern(KeyEncoder keyColumns, Batch batch, int row) {
    keyColumns.encode(batch, row);
    return intern(keyColumns.array(), keyColumns.start(), keyColumns.length());
  }

  /** The same for each selected row. New keys get their ids in the order of the rows. */
  public void internAll(KeyEncoder keyColumns, Batch batch, Selection rows, int[] idsByRow) {
    TextVector texts = keyColumns.encodeAll(batch, rows);
    dictionary.findAll(texts, rows, idsByRow);
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      if (idsByRow[row] == ByteDictionary.ABSENT) {
        idsByRow[row] = intern(texts.array(), texts.start(row), texts.length(row));
      }
    }
  }

  private int intern(byte[] bytes, int start, int length) {
    int known = dictionary.size();
    int key = dictionary.intern(bytes, start, length);
    if (dictionary.size() > known) {
      onNewKey(key, bytes, start, length);
    }
    return key;
  }

  private void onNewKey(int key, byte[] bytes, int start, int length) {
    if (key == references.length) {
      references = Arrays.copyOf(references, key + key / 2);
    }
    if (spellings != null) {
      spellings.onNewKey(bytes, start, length);
    }
  }

  /** See {@link NumberSpellings}. */
  public void warnOfNumberSpellings(Consumer<String> warnings) {
    spellings = new NumberSpellings(key -> dictionary.contains(key, 0, key.length), warnings);
  }

  /** Brings the texts of those keys into the cache. */
  public void preload(int[] keys, int count) {
    dictionary.preload(keys, count);
  }

  /** Brings into the cache what {@link #retain} and {@link #release} count for those keys. */
  public void preloadReferences(int[] keys, int count) {
    for (int i = 0; i < count; i++) {
      preloaded += references[keys[i]];
    }
  }

  /** Brings into the cache what it takes to forget those keys. */
  public void preloadForRemoval(int[] keys, int count) {
    dictionary.preloadForRemoval(keys, count);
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

  /** As {@link ByteDictionary#sortWord}. */
  public long sortWord(int key, int index) {
    return dictionary.sortWord(key, index);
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
