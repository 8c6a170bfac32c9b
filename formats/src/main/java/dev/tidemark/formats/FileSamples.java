package dev.tidemark.formats;

import dev.tidemark.formats.binary.TypedFile;
import dev.tidemark.formats.binary.TypedFiles;
import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.Input;
import dev.tidemark.formats.bytes.WithoutPadding;
import dev.tidemark.formats.folder.Folder;
import dev.tidemark.formats.folder.FolderOptions;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.ReadContext;
import dev.tidemark.job.internal.connect.SampledInput;
import dev.tidemark.job.internal.data.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes samples from the starts of files and pipes, and keeps the pipes for the real read, which
 * then gets all their bytes.
 */
public final class FileSamples {
  private static final int MOST_FILES = 16;
  private static final int USUAL_BYTES = 1 << 20;

  /** Live input that has shown fewer records gets a moment to show more. */
  private static final int ENOUGH_LIVE_RECORDS = 100;

  private static final int POLL_MILLIS = 50;
  private static final int POLLS_AFTER_FIRST_RECORD = 20;

  private final Map<String, Input> pipes = new HashMap<>();
  private volatile BooleanSupplier stop = () -> false;

  /** Whether the real read needs this. */
  public boolean hasPipes() {
    return !pipes.isEmpty();
  }

  /**
   * The columns of files, pipes and folders. On live input it waits for a record.
   *
   * @param endpoint gives what to read in the sample's place, once the sample has been taken
   */
  public SampledInput columnsOf(
      List<String> paths,
      FolderOptions folders,
      ReadOptions options,
      boolean isLive,
      ReadContext context,
      Supplier<InputEndpoint> endpoint) {
    stop = context.stop();
    FolderSample pieces = new FolderSample(paths, folders, () -> isLive && pause());
    TypeSample types = take(pieces.files(), pieces.ofFiles(options), isLive, context);
    if (isLive && paths.stream().anyMatch(Folder::isNamedBy)) {
      types.setPartial();
    }
    return pieces.addTo(types.result(Input.nameOf(paths.get(0)), endpoint.get()), options);
  }

  /** On live input it waits for a record, or until it is told to stop. */
  public TypeSample take(
      List<String> paths, ReadOptions options, boolean isLive, ReadContext context) {
    stop = context.stop();
    List<Input> inputs = new ArrayList<>();
    List<List<DataType.Field>> schemas = new ArrayList<>();
    for (String path : paths.subList(0, Math.min(paths.size(), MOST_FILES))) {
      Format typed = TypedFiles.formatOfNamed(path, options.layout()).orElse(null);
      if (typed != null) {
        schemas.add(columnsOf(Path.of(path), typed));
        continue;
      }
      Input input =
          Input.of(
              path, context.stdin(), options.charset(), isLive ? () -> stop.getAsBoolean() : null);
      if (input.positionTracker() == null) {
        pipes.put(path, input);
      }
      inputs.add(input);
    }
    for (int polls = 0; ; ) {
      TypeSample sample = new TypeSample(options);
      schemas.forEach(sample::addSchema);
      boolean mayGrow = false;
      for (Input input : inputs) {
        mayGrow |= !add(input, isLive && !pipes.containsValue(input), sample);
      }
      if (paths.size() > MOST_FILES) {
        sample.setPartial();
      }
      polls += sample.records() > 0 ? 1 : 0;
      if (!isLive
          || !mayGrow
          || sample.records() >= ENOUGH_LIVE_RECORDS
          || polls > POLLS_AFTER_FIRST_RECORD
          || !pause()) {
        return sample;
      }
    }
  }

  private static List<DataType.Field> columnsOf(Path path, Format format) {
    try (TypedFile file = TypedFiles.open(path, format)) {
      return file.columns();
    } catch (IOException e) {
      throw TypedFiles.unreadable(path, e);
    }
  }

  /** Returns whether the input has shown all that a sample takes. */
  private static boolean add(Input input, boolean isFollowed, TypeSample sample) {
    Bytes start = new Bytes();
    byte[] chunk = new byte[1 << 16];
    int count;
    int lines = 0;
    try (ByteSource preview = new WithoutPadding(input.preview())) {
      while ((count = preview.read(chunk, 0, chunk.length)) > 0) {
        start.append(chunk, 0, count);
        for (int at = 0; at < count; at++) {
          lines += chunk[at] == '\n' ? 1 : 0;
        }
        if (lines > TypeSample.MOST_RECORDS
            || start.length() > (lines > 1 ? USUAL_BYTES : RecordReader.MAX_RECORD_BYTES)) {
          break;
        }
      }
    } catch (TidemarkException brokenFurtherOn) {
      // The real read reports it, after the rows before it have been counted.
      if (lines == 0) {
        throw brokenFurtherOn;
      }
      count = 1;
    }
    boolean isWhole = count == ByteSource.END && !isFollowed;
    if (start.length() > 0) {
      sample.add(
          Input.ofSample(input.name(), Arrays.copyOf(start.array(), start.length()), isWhole));
    }
    return isWhole || count > 0;
  }

  /** Returns false if the wait should end. */
  private boolean pause() {
    try {
      Thread.sleep(POLL_MILLIS);
      return !stop.getAsBoolean();
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** As {@link Input#of}, but a pipe that was sampled is the one that has the sample's bytes. */
  Input input(
      String path,
      InputStream stdin,
      @Nullable Charset charset,
      @Nullable BooleanSupplier liveStop) {
    if (liveStop != null) {
      stop = liveStop;
    }
    Input begun = pipes.get(path);
    return begun != null ? begun : Input.of(path, stdin, charset, liveStop);
  }
}
