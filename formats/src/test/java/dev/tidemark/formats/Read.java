package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.EventBatch;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Reads bytes as a command would, and writes each row down as "time|keys|values". */
final class Read implements Notices {
  final List<String> rows = new ArrayList<>();
  final List<String> records = new ArrayList<>();
  final List<String> notices = new CopyOnWriteArrayList<>();
  final PartitionTable partitions = new PartitionTable();
  private final ReadOptions options;

  Read(ReadOptions options) {
    this.options = options;
  }

  /** The time, one key and one value. */
  static ReadOptions options(String time, String key, String value) {
    return ReadOptions.of(
        new Columns(
            time,
            null,
            null,
            null,
            key == null ? List.of() : List.of(key),
            value == null ? List.of() : List.of(value)));
  }

  static ReadOptions with(ReadOptions options, LayoutOptions layout) {
    return new ReadOptions(
        options.columns(),
        layout,
        options.timeFormat(),
        null,
        options.zone(),
        options.decimalMark(),
        null);
  }

  static ReadOptions with(ReadOptions options, String timeFormat, String zone) {
    return new ReadOptions(
        options.columns(),
        options.layout(),
        timeFormat == null ? null : TimeFormat.parse(timeFormat),
        null,
        ZoneId.of(zone),
        null,
        null);
  }

  static Read of(ReadOptions options, String text) {
    return of(options, text.getBytes(UTF_8));
  }

  static Read of(ReadOptions options, byte[] bytes) {
    return new Read(options).stream(new ByteArrayInputStream(bytes));
  }

  Read stream(InputStream in) {
    return drain(InputFiles.replay(List.of("-"), in, options, partitions, this));
  }

  Read files(Path... files) {
    return drain(
        InputFiles.replay(
            Stream.of(files).map(Path::toString).toList(),
            InputStream.nullInputStream(),
            options,
            partitions,
            this));
  }

  private Read drain(InputFiles input) {
    try (input) {
      boolean more = true;
      while (more) {
        more = readOnce(input);
      }
    }
    return this;
  }

  boolean readOnce(Source source) {
    EventBatch batch = new EventBatch(options.columns().schema());
    boolean more = source.read(batch);
    add(batch);
    return more;
  }

  void add(EventBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      rows.add(describe(batch, row));
      records.add(batch.records().record(row));
    }
  }

  private String describe(EventBatch batch, int row) {
    if (batch.kind(row) == EventBatch.Kind.MALFORMED) {
      return "malformed " + batch.records().place(row) + ": " + batch.problem(row);
    }
    String partition =
        partitions.size() == 0
            ? ""
            : "@" + partitions.name(batch.partition(row)).replaceAll(".*/", "");
    if (!batch.isEvent(row)) {
      return "end" + partition;
    }
    StringBuilder text = new StringBuilder(Texts.time(batch.time(row)) + partition);
    if (!options.columns().texts().isEmpty()) {
      text.append('|').append(batch.texts(0).get(row));
    }
    if (!options.columns().values().isEmpty()) {
      DecimalVector values = batch.decimals(options.columns().texts().size());

      text.append('|');
      if (!values.isNull(row)) {
        text.append(values.get(row).stripTrailingZeros().toPlainString());
      }
    }
    return text.toString();
  }

  /** Hands out the bytes a few at a time, as a slow pipe does. */
  static InputStream trickle(byte[] bytes, long seed) {
    Random dice = new Random(seed);
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int length) {
        return super.read(buffer, offset, Math.min(length, 1 + dice.nextInt(7)));
      }
    };
  }

  @Override
  public void note(String message) {
    notices.add(message);
  }

  @Override
  public void warning(String message) {
    notices.add(message);
  }
}
