package dev.tidemark.formats.connect;

import dev.tidemark.formats.FileMetadata;
import dev.tidemark.formats.FileSamples;
import dev.tidemark.formats.FollowOptions;
import dev.tidemark.formats.InputFiles;
import dev.tidemark.formats.InputPaths;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.folder.Folder;
import dev.tidemark.formats.folder.FolderOptions;
import dev.tidemark.formats.typed.Metadata;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.OpenInput;
import dev.tidemark.job.internal.connect.Projection;
import dev.tidemark.job.internal.connect.ReadContext;
import dev.tidemark.job.internal.connect.SampledInput;
import dev.tidemark.job.internal.setting.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Files, folders or a pipe, read as one stream.
 *
 * @param isLive whether they are followed as they grow
 * @param sampledPipes null unless a sample has taken bytes from a pipe, which no other machine can
 *     read
 */
record FileInputEndpoint(
    List<String> paths,
    FolderOptions folders,
    ReadOptions reading,
    boolean isLive,
    @Nullable FileSamples sampledPipes)
    implements InputEndpoint {
  @Override
  public Connector connector() {
    return FileConnector.INSTANCE;
  }

  @Override
  public boolean canResume() {
    return paths.stream().noneMatch(FileInputEndpoint::isPipe);
  }

  private static boolean isPipe(String path) {
    Path file = Path.of(path);
    return path.equals("-")
        || (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file));
  }

  @Override
  public void checkResumable(boolean hasEarlierRun) {
    boolean mayBeRotatedAway = isLive && hasEarlierRun;
    InputPaths.checkResumable(
        paths.stream()
            .filter(path -> !(mayBeRotatedAway && InputPaths.isMissingFile(path)))
            .toList());
  }

  @Override
  public InputEndpoint select(Projection columns) {
    if (columns.declared() != null) {
      Metadata.checkKeys(columns.declared(), FileMetadata.KEYS, connector().noun());
    }
    return new FileInputEndpoint(paths, folders, reading.select(columns), isLive, sampledPipes);
  }

  @Override
  public SampledInput sample(ReadContext context) {
    FileSamples samples = new FileSamples();
    return samples.columnsOf(
        paths,
        folders,
        reading,
        isLive,
        context,
        () ->
            samples.hasPipes()
                ? new FileInputEndpoint(paths, folders, reading, isLive, samples)
                : this);
  }

  @Override
  public List<String> declaredPartitions(List<String> named) {
    boolean isAuto = named.equals(AUTO_PARTITIONS);
    if (reading.columns().partition() == null) {
      if (!named.isEmpty() && !(isAuto && paths.size() > 1)) {
        throw new UsageException(
            "%s lists values of a column; name that column with %s"
                .formatted(Setting.PARTITIONS, Setting.PARTITION));
      }
      return paths.size() > 1 ? InputFiles.partitionNames(paths) : List.of();
    }
    return isAuto
        ? InputFiles.scanPartitions(paths, folders, reading)
        : named.stream().map(name -> Texts.composed(name.strip())).toList();
  }

  @Override
  public Map<String, ?> description() {
    Map<String, Object> settings = new HashMap<>();
    if (paths.stream().anyMatch(Folder::isNamedBy)) {
      // A position in a folder means nothing in a file.
      settings.put("folder", true);
    }
    String records = reading.layout().records();
    if (records != null) {
      settings.put("records", records);
    }
    return settings;
  }

  @Override
  public OpenInput open(PartitionTable partitions, ReadContext context) {
    InputFiles files =
        new InputFiles(
            paths,
            context.stdin(),
            sampledPipes != null ? sampledPipes : new FileSamples(),
            folders,
            reading,
            partitions,
            context.notices(),
            isLive
                ? FollowOptions.until(context.stop()).resuming(context.earlierPosition())
                : null);
    if (context.needsBookmarks()) {
      files.keepBookmarks();
    }
    return new OpenInput(files, partitions, files::label, files::timeColumn);
  }
}
