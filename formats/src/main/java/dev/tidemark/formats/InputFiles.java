package dev.tidemark.formats;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.binary.TypedFiles;
import dev.tidemark.formats.bytes.Input;
import dev.tidemark.formats.folder.Folder;
import dev.tidemark.formats.folder.FolderOptions;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.Bookmark;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.setting.Setting;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Files, folders or a pipe, opened as one stream of events. Opening works out each input's layout
 * and the form of its times and numbers, so a wrong call fails before anything is written.
 */
public final class InputFiles implements Source {
  private final List<FileSource> files = new ArrayList<>();
  private final Columns columns;

  private final @Nullable MergedSource merger;
  private final Source rows;

  /**
   * Opens the paths, of which {@code -} is {@code stdin}.
   *
   * @param sampled has the pipes of which a sample has been taken
   * @param folders for the paths that are folders or globs
   * @param following null for a replay
   */
  public InputFiles(
      List<String> paths,
      InputStream stdin,
      FileSamples sampled,
      FolderOptions folders,
      ReadOptions options,
      PartitionTable partitions,
      Notices notices,
      @Nullable FollowOptions following) {
    boolean resumes = following != null && following.earlierPosition() != null;
    InputPaths.checkPaths(
        resumes ? paths.stream().filter(path -> !InputPaths.isMissingFile(path)).toList() : paths);
    columns = options.columns();

    BlockSizes sizes = BlockSizes.forFiles(paths.size());
    for (String path : paths) {

      if (Folder.isNamedBy(path)) {
        files.add(
            new FolderSource(
                Folder.of(path, folders), options, partitions, notices, sizes, following));
        continue;
      }
      Format typed = TypedFiles.formatOfNamed(path, options.layout()).orElse(null);
      if (typed != null) {
        if (following != null) {
          throw new UsageException(
              "%s is %s, which is read only as a whole; leave out %s, or give its folder to follow new files"
                  .formatted(path, TypedFiles.nounOf(typed), Setting.FOLLOW));
        }
        files.add(
            new TypedFileSource(
                Path.of(path),
                () -> TypedFiles.open(Path.of(path), typed),
                options,
                partitions,
                notices,
                sizes));
      } else if (following != null
          && !path.equals("-")
          && (InputPaths.isMissingFile(path) || Files.isRegularFile(Path.of(path)))) {
        LogSource log =
            new LogSource(
                Path.of(path),
                options,
                partitions,
                notices,
                sizes,
                following.stop(),
                following.clock());
        if (resumes) {
          log.awaitResume(positionOf(files.size(), paths.size(), following));
        }
        files.add(log);
      } else {
        Input input =
            sampled.input(
                path, stdin, options.charset(), following == null ? null : following.stop());
        files.add(new StreamSource(input, options, partitions, notices, sizes, following != null));
      }
    }
    prepareFiles();
    merger =
        files.size() == 1
            ? null
            : new MergedSource(files, columns, columns.partition() == null ? partitions : null);
    Source merged = merger == null ? files.get(0) : merger;
    rows =
        following == null
            ? merged
            : new FollowingSource(merged, files, following.stop(), following.clock());
  }

  private static byte[] positionOf(int file, int files, FollowOptions following) {
    byte[] position = requireNonNull(following.earlierPosition());
    return files == 1 || position.length == 0
        ? position
        : MergedBookmark.positionOf(file, position);
  }

  /** Reads the inputs to their ends. A path of {@code -} is {@code stdin}. */
  public static InputFiles replay(
      List<String> paths,
      InputStream stdin,
      ReadOptions options,
      PartitionTable partitions,
      Notices notices) {
    return new InputFiles(
        paths, stdin, new FileSamples(), FolderOptions.DEFAULT, options, partitions, notices, null);
  }

  /** Reads the inputs as they grow, until every pipe has ended or it is told to stop. */
  public static InputFiles follow(
      List<String> paths,
      InputStream stdin,
      ReadOptions options,
      PartitionTable partitions,
      Notices notices,
      FollowOptions following) {
    return new InputFiles(
        paths,
        stdin,
        new FileSamples(),
        FolderOptions.DEFAULT,
        options,
        partitions,
        notices,
        following);
  }

  /** Reads the files once as they are now, and returns the partitions that they name. */
  public static List<String> scanPartitions(
      List<String> paths, FolderOptions folders, ReadOptions options) {
    for (String path : paths) {
      if (path.equals("-")
          || (Files.exists(Path.of(path))
              && !Files.isRegularFile(Path.of(path))
              && !Folder.isNamedBy(path))) {
        throw new UsageException(
            "%s auto reads the input twice, which only a file allows; list them, as in %s a,b"
                .formatted(Setting.PARTITIONS, Setting.PARTITIONS));
      }
    }
    PartitionTable found = new PartitionTable();
    EventBatch batch = new EventBatch(options.columns().schema());
    try (InputFiles input =
        new InputFiles(
            paths,
            InputStream.nullInputStream(),
            new FileSamples(),
            folders,
            options,
            found,
            Notices.NONE,
            null)) {
      while (input.read(batch)) {
        batch.clear();
      }
    }
    return IntStream.range(0, found.size()).mapToObj(found::name).toList();
  }

  /** A file whose dates could be read two ways gets a second try, with what the others showed. */
  private void prepareFiles() {
    List<TimeFormat> found = new ArrayList<>();
    for (FileSource file : files) {
      try {
        file.prepare(null);
        file.timeFormat().ifPresent(found::add);
      } catch (UsageException e) {
        if (files.size() == 1) {
          throw e;
        }
      }
    }
    TimeFormat related = TimeFormat.agreedDateOrder(found).orElse(null);
    for (FileSource file : files) {
      file.prepare(related);
    }
  }

  /** What several files are called as partitions, which they are unless a column gives others. */
  public static List<String> partitionNames(List<String> paths) {
    return paths.stream().map(Input::nameOf).toList();
  }

  /**
   * What to call a text or value column in results: as the user did, unless that was by position.
   */
  public String label(String column) {
    if (columns.declared() != null) {
      return column;
    }
    int text = columns.texts().indexOf(column);
    int field =
        text >= 0 ? columns.textField(text) : columns.valueField(columns.values().indexOf(column));
    return files.get(0).label(field).orElse(column);
  }

  /** As the first file has it. Empty if live input has shown too little. */
  public Optional<TimeColumn> timeColumn() {
    return files.get(0).timeColumn();
  }

  /**
   * Makes each batch carry its {@link Bookmark}, for inputs that pass {@link
   * InputPaths#checkResumable}.
   */
  public void keepBookmarks() {
    files.forEach(FileSource::keepBookmarks);
    if (merger != null) {
      merger.keepBookmarks();
    }
  }

  @Override
  public byte[] startPosition() {
    return rows.startPosition();
  }

  @Override
  public void resume(byte[] position) {
    rows.resume(position);
  }

  @Override
  public OptionalLong totalBytes() {
    long total = 0;
    for (FileSource file : files) {
      if (file.size() == Input.UNKNOWN_SIZE) {
        return OptionalLong.empty();
      }
      total += file.size();
    }
    return OptionalLong.of(total);
  }

  @Override
  public long bytesRead() {
    return files.stream().mapToLong(file -> file.position()).sum();
  }

  @Override
  public Schema schema() {
    return columns.schema();
  }

  @Override
  public boolean read(EventBatch batch) {
    return rows.read(batch);
  }

  @Override
  public List<String> gaps() {
    return files.stream().flatMap(file -> file.gaps().stream()).toList();
  }

  @Override
  public void close() {
    rows.close();
  }
}
