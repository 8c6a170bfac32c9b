package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Assembles sliding windows with a constant number of merges for each result, on average, by
 * reusing what consecutive windows share. Time is cut into blocks, and a window has three parts:
 *
 * <pre>
 * blocks   |-------|-------|-------|-------|-------|
 * window       [head|        middle         |tail)
 * </pre>
 *
 * The head loses slices as the window slides, and is kept in {@link SuffixStacks}. The tail gains
 * slices, and is the beginning of a block. The middle is merged from its blocks, and changes only
 * when an end of the window crosses into another block.
 *
 * <p>This is two-stack aggregation with a short front stack: of a window's n slides, a block has
 * about √n. A stack over the whole window would hold n nearly complete sketches or collections for
 * each key, and a late row would cost n merges. Here a late row only marks its key, which is merged
 * again from about √n parts when it is next needed.
 *
 * <p>All that is kept here is derived from the slices, and is not saved. Blocks lie at fixed times,
 * so a resumed run groups its merges in the same way, and even a floating-point sum comes out the
 * same.
 */
final class IncrementalAssembler implements CachingAssembler {
  /** With fewer slices for each key, merging them all costs no more than reusing merges. */
  private static final int LEAST_SLICES_PER_KEY = 8;

  private static final long NO_TIME = Long.MIN_VALUE;

  /** The merged slices of {@code [start, end)}. */
  private final class Range {
    final long start;
    final KeyedCells keyed = new KeyedCells(aggregates, 1);

    /** The keys whose cells lack a late row. */
    final IntSet staleKeys = new IntOpenHashSet(1);

    long end;

    Range(long start, long end) {
      this.start = start;
      this.end = end;
    }

    void markIfInside(long time, int key) {
      if (time >= start && time < end) {
        staleKeys.add(key);
      }
    }

    void refresh(List<KeyedCells> parts) {
      staleKeys.forEach(key -> keyed.rebuild(key, parts));
      staleKeys.clear();
    }
  }

  private final long sizeMillis;
  private final long slideMillis;
  private final long blockMillis;
  private final long mostPartsPerKey;
  private final NavigableMap<Long, Slice> slices;
  private final Aggregates aggregates;

  private final Long2ObjectMap<Range> blocksByStart = new Long2ObjectOpenHashMap<>();
  private long lastReleasedBlock = NO_TIME;

  /** The head holds the slices from the last window's start up to the middle's start. */
  private SuffixStacks head;

  private long headStart = NO_TIME;
  private final IntSet staleHeadKeys = new IntOpenHashSet();
  private Range middle;

  /** These three serve {@link #assembleKey}: the key's head, the rest of its window, and both. */
  private final SuffixStacks keyHead;

  private final Cells keyRest;
  private final Cells keyWindow;

  /**
   * Null for windows that have too few slices or differ in size, or aggregates whose merges cannot
   * be regrouped.
   */
  static @Nullable IncrementalAssembler of(
      Windows windows,
      WindowLateness lateness,
      NavigableMap<Long, Slice> slices,
      Aggregates aggregates) {
    Windows.Fixed fixed = WindowGrid.evenShapeOf(windows).orElse(null);
    return fixed != null
            && fixed.size().dividedBy(fixed.slide()) >= 2 * LEAST_SLICES_PER_KEY
            && aggregates.isAssociative()
        ? new IncrementalAssembler(fixed, lateness, slices, aggregates)
        : null;
  }

  private IncrementalAssembler(
      Windows.Fixed windows,
      WindowLateness lateness,
      NavigableMap<Long, Slice> slices,
      Aggregates aggregates) {
    sizeMillis = windows.size().toMillis();
    slideMillis = windows.slide().toMillis();
    blockMillis = slideMillis * (long) Math.sqrt((double) sizeMillis / (double) slideMillis);
    mostPartsPerKey = lateness.closeOf(sizeMillis) / blockMillis + blockMillis / slideMillis;
    this.slices = slices;
    this.aggregates = aggregates;
    head = new SuffixStacks(aggregates);
    middle = new Range(NO_TIME, NO_TIME);
    keyHead = new SuffixStacks(aggregates);
    keyRest = aggregates.newCells(1);
    keyWindow = aggregates.newCells(1);
  }

  @Override
  public KeyedCells assemble(long end) {
    long start = end - sizeMillis;
    long headEnd = roundUpToBlock(start);
    long tailStart = roundDownToBlock(end);
    updateHead(start, headEnd);
    updateMiddle(headEnd, tailStart);
    KeyedCells window = new KeyedCells(aggregates, Math.max(1, middle.keyed.size()));
    head.mergeAllInto(start, window);
    window.mergeAll(middle.keyed);
    window.mergeAll(block(tailStart, end));
    return window;
  }

  /** Must run before {@link #updateMiddle}, while the middle still starts where the head ended. */
  private void updateHead(long start, long end) {
    boolean isInNewBlock = end != middle.start;
    if (isInNewBlock) {
      head = new SuffixStacks(aggregates);
      newestFirst(start, end).forEach(head::pushAll);
    } else if (!staleHeadKeys.isEmpty()) {
      List<Slice> parts = newestFirst(start, end);
      staleHeadKeys.forEach(key -> head.rebuild(key, parts));
    }
    staleHeadKeys.clear();
    headStart = start;
  }

  private void updateMiddle(long start, long end) {
    if (start != middle.start || end != middle.end) {
      middle = new Range(start, end);
      wholeBlocks(start, end).forEach(middle.keyed::mergeAll);
    } else if (!middle.staleKeys.isEmpty()) {
      middle.refresh(wholeBlocks(start, end));
    }
  }

  @Override
  public void assembleKey(int key, long firstEnd, long lastEnd, ObjLongConsumer<Cells> consumer) {
    long headEnd = NO_TIME;
    long restEnd = NO_TIME;
    for (long end = firstEnd; end <= lastEnd; end += slideMillis) {
      long start = end - sizeMillis;
      if (start > headEnd) {
        headEnd = roundUpToBlock(start);
        restEnd = roundDownToBlock(end);
        keyHead.rebuild(key, newestFirst(start, headEnd));
        keyRest.clear(0);
        for (KeyedCells block : wholeBlocks(headEnd, restEnd)) {
          block.mergeKeyInto(key, keyRest, 0);
        }
      }
      for (Slice slice : slices.subMap(restEnd, end).values()) {
        slice.keyed().mergeKeyInto(key, keyRest, 0);
      }
      restEnd = end;
      keyWindow.clear(0);
      keyHead.mergeKeyInto(start, key, keyWindow, 0);
      if (keyRest.count(0) > 0) {
        aggregates.merge(keyWindow, 0, keyRest, 0);
      }
      consumer.accept(keyWindow, end);
    }
    keyHead.remove(key);
  }

  private List<KeyedCells> wholeBlocks(long start, long end) {
    List<KeyedCells> blocks = new ArrayList<>();
    for (long blockStart = start; blockStart < end; blockStart += blockMillis) {
      blocks.add(block(blockStart, blockStart + blockMillis));
    }
    return blocks;
  }

  /** The block with that start, merged up to {@code end}, which never goes back for a block. */
  private KeyedCells block(long start, long end) {
    Range block = blocksByStart.get(start);
    if (block == null) {
      block = new Range(start, start);
      blocksByStart.put(start, block);
    }
    if (!block.staleKeys.isEmpty()) {
      block.refresh(oldestFirst(start, block.end));
    }
    if (block.end < end) {
      oldestFirst(block.end, end).forEach(block.keyed::mergeAll);
      block.end = end;
    }
    return block.keyed;
  }

  @Override
  public void onLateRow(Slice slice, int key) {
    long time = slice.start();
    if (time >= headStart && time < middle.start) {
      staleHeadKeys.add(key);
    }
    middle.markIfInside(time, key);
    Range block = blocksByStart.get(roundDownToBlock(time));
    if (block != null) {
      block.markIfInside(time, key);
    }
  }

  @Override
  public void releaseThrough(long windowEnd) {
    long blockStart = roundDownToBlock(windowEnd - sizeMillis);
    if (blockStart > lastReleasedBlock) {
      lastReleasedBlock = blockStart;
      blocksByStart.values().removeIf(block -> block.start <= blockStart);
    }
  }

  @Override
  public void clear() {
    if (middle.start != NO_TIME || !blocksByStart.isEmpty()) {
      blocksByStart.clear();
      head = new SuffixStacks(aggregates);
      middle = new Range(NO_TIME, NO_TIME);
    }
  }

  @Override
  public boolean paysOff(long cellCount, int keyCount) {
    return cellCount >= (long) LEAST_SLICES_PER_KEY * keyCount;
  }

  /**
   * A key has at most one cell in each block and in each slide of the head. A sketch or a
   * collection may be copied into its block, the middle and the head.
   */
  @Override
  public long neededBytes(long cellCount, int keyCount, long objectBytes) {
    long cells = keyCount * Math.min(mostPartsPerKey, cellCount / Math.max(1, keyCount) + 2);
    return KeyedCells.estimatedBytes(cells, aggregates) + 3 * objectBytes;
  }

  private List<KeyedCells> oldestFirst(long start, long end) {
    List<KeyedCells> parts = new ArrayList<>();
    for (Slice slice : slices.subMap(start, end).values()) {
      parts.add(slice.keyed());
    }
    return parts;
  }

  private List<Slice> newestFirst(long start, long end) {
    List<Slice> parts = new ArrayList<>();
    for (Slice slice : slices.subMap(start, true, end, false).descendingMap().values()) {
      parts.add(slice);
    }
    return parts;
  }

  private long roundDownToBlock(long time) {
    return time - Math.floorMod(time, blockMillis);
  }

  private long roundUpToBlock(long time) {
    return roundDownToBlock(time + blockMillis - 1);
  }
}
