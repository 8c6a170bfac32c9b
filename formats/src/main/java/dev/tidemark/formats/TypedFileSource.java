package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.binary.FieldPath;
import dev.tidemark.formats.binary.RowPosition;
import dev.tidemark.formats.binary.StoredFields;
import dev.tidemark.formats.binary.StoredRows;
import dev.tidemark.formats.binary.TypedFile;
import dev.tidemark.formats.binary.TypedFiles;
import dev.tidemark.formats.records.WantedField;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A file that declares its types, such as Parquet, read once to its end. */
final class TypedFileSource implements FileSource {
  private record Prepared(TypedFileFields fields, TypedDecoder decoder) {}

  private final Path path;
  private final TypedFileFields.Opener opener;
  private final ReadOptions options;
  private final PartitionTable partitions;
  private final Notices notices;
  private final int rowsAtOnce;

  /** Batches are read ahead, and each needs its own stored rows until it comes back. */
  private final Map<EventBatch, StoredRows> storedRows = new WeakHashMap<>();

  private @Nullable Prepared prepared;
  private @Nullable TypedFile file;
  private TypedFile.@Nullable Rows rows;

  /** Null unless {@link #keepBookmarks} was called. */
  private RowPosition.@Nullable Fingerprint fingerprint;

  private long nextRow;
  private int rowsToDrop;
  private boolean hasEnded;
  private volatile long bytesPassed;

  TypedFileSource(
      Path path,
      TypedFileFields.Opener opener,
      ReadOptions options,
      PartitionTable partitions,
      Notices notices,
      BlockSizes sizes) {
    this.rowsAtOnce = sizes.rowsAtOnce();
    this.path = path;
    this.opener = opener;
    this.options = options;
    this.partitions = partitions;
    this.notices = notices;
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public void prepare(@Nullable TimeFormat related) {
    if (prepared != null) {
      return;
    }
    try (TypedFile opened = opener.open()) {
      ReadOptions resolved =
          options.withTimesInParts(
              name -> FieldPath.find(opened.columns(), new WantedField("", name)).isPresent());
      TypedFileFields fields =
          new TypedFileFields(path, opener, opened.columns(), resolved.columns().wanted());
      prepared =
          new Prepared(fields, new TypedDecoder(fields, resolved, related, partitions, notices));
    } catch (IOException e) {
      throw TypedFiles.unreadable(path, e);
    }
  }

  private Prepared prepared() {
    prepare(null);
    return requireNonNull(prepared);
  }

  @Override
  public Optional<TimeFormat> timeFormat() {
    return prepared().decoder().times().map(TypedTimes::format);
  }

  @Override
  public Optional<TimeColumn> timeColumn() {
    return prepared().decoder().times().map(TypedTimes::timeColumn);
  }

  @Override
  public Optional<String> label(int field) {
    return Optional.of(prepared().fields().label(field));
  }

  @Override
  public void keepBookmarks() {
    try {
      fingerprint = RowPosition.Fingerprint.of(path);
    } catch (IOException e) {
      throw TypedFiles.unreadable(path, e);
    }
  }

  @Override
  public void resume(byte[] position) {
    RowPosition saved = RowPosition.of(position).orElse(null);
    if (saved == null || !saved.file().equals(fingerprint)) {
      throw new UsageException(
          "the input "
              + path
              + " has changed since the checkpoint; put it back as it was, or give another"
              + " checkpoint folder to start from its first row");
    }
    resume(saved);
  }

  @Override
  public void resumeGrown(byte[] position) {
    resume(RowPosition.of(position).orElseThrow());
  }

  private void resume(RowPosition saved) {
    nextRow = saved.row();
    rowsToDrop = saved.rowsToDrop();
    Stored.fromBytes(saved.decoderState(), prepared().decoder()::restore);
  }

  @Override
  public Schema schema() {
    return options.columns().schema();
  }

  @Override
  public boolean read(EventBatch batch) {
    try {
      while (rowsToDrop > 0 && !hasEnded) {
        readRows(batch, rowsToDrop);
        rowsToDrop -= batch.size();
        batch.clear();
      }
      RowPosition start = place();
      readRows(batch, rowsAtOnce);
      if (start != null) {
        batch.setBookmark(start.upTo(requireNonNull(place()), batch.size()));
      }
      return !hasEnded;
    } catch (IOException e) {
      throw TypedFiles.unreadable(path, e);
    }
  }

  private @Nullable RowPosition place() {
    return fingerprint == null
        ? null
        : new RowPosition(fingerprint, nextRow, Stored.toBytes(prepared().decoder()::save), 0);
  }

  private void readRows(EventBatch batch, int mostRows) throws IOException {
    if (hasEnded) {
      return;
    }
    StoredFields inUse = prepared().fields().inUse();
    if (rows == null) {
      file = opener.open();
      rows = inUse.read(file, nextRow);
    }
    StoredRows stored = storedRows.computeIfAbsent(batch, first -> new StoredRows(inUse.schema()));
    rows.next(stored.batch(), mostRows);
    hasEnded = stored.batch().size() == 0;
    bytesPassed = hasEnded ? size() : rows.bytesPassed();
    if (hasEnded) {
      close();
      return;
    }
    prepared().decoder().decode(stored.batch(), batch);
    batch.records().setPrintedRows(nextRow + 1, batch.size(), stored);
    nextRow += batch.size();
  }

  @Override
  public long size() {
    return path.toFile().length();
  }

  @Override
  public long position() {
    return bytesPassed;
  }

  @Override
  public boolean isCaughtUp() {
    return hasEnded;
  }

  @Override
  public void addUnfinishedRecords(EventBatch batch) {}

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
      file = null;
      rows = null;
    } catch (IOException e) {
      throw TypedFiles.unreadable(path, e);
    }
  }
}
