package dev.tidemark.bench.micro;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.tidemark.bench.Workload;
import dev.tidemark.formats.Columns;
import dev.tidemark.formats.InputFiles;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Tidemark's own scanners beside the libraries that they stand in for, in time per row. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ReaderBenchmark.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class ReaderBenchmark {
  static final int ROWS = 1_000_000;

  private Path csv;
  private Path json;

  @Setup
  public void setUp() throws IOException {
    csv = Workload.EPOCH_CSV.file(ROWS);
    json = Workload.JSON_LINES.file(ROWS);
  }

  @Benchmark
  public void csvByTidemark(Blackhole sink) {
    read(csv, sink);
  }

  @Benchmark
  public void jsonByTidemark(Blackhole sink) {
    read(json, sink);
  }

  private static void read(Path file, Blackhole sink) {
    Columns columns =
        new Columns("event_ms", null, "partition", null, List.of("key"), List.of("value"));
    EventBatch batch = new EventBatch(columns.schema());
    try (InputFiles input =
        InputFiles.replay(
            List.of(file.toString()),
            InputStream.nullInputStream(),
            ReadOptions.of(columns),
            new PartitionTable(),
            Notices.NONE)) {
      while (input.read(batch)) {
        sink.consume(batch);
        batch.clear();
      }
    }
  }

  @Benchmark
  public void csvByFastCsv(Blackhole sink) throws IOException {
    try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(csv)) {
      reader.skipLines(1);
      for (CsvRecord record : reader) {
        sink.consume(Long.parseLong(record.getField(0)));
        sink.consume(record.getField(2));
        sink.consume(record.getField(3));
        sink.consume(new BigDecimal(record.getField(4)));
      }
    }
  }

  @Benchmark
  public void jsonByJackson(Blackhole sink) {
    try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), json)) {
      while (parser.nextToken() == JsonToken.START_OBJECT) {
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          parser.nextToken();
          switch (name) {
            case "event_ms" -> sink.consume(parser.getLongValue());
            case "partition", "key" -> sink.consume(parser.getStringCharacters());
            case "value" -> sink.consume(parser.getDecimalValue());
            default -> {}
          }
        }
      }
    }
  }
}
