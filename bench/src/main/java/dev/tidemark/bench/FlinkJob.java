package dev.tidemark.bench;

import dev.tidemark.flink.FlinkWatermarks;
import dev.tidemark.job.Windows;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * The standard job as a careful Flink user would write it: POJOs, object reuse, parsing without
 * splitting, sums in whole cents, incremental aggregation, heap state and no checkpoints.
 */
public final class FlinkJob {
  private FlinkJob() {}

  static StreamExecutionEnvironment localEnvironment() {
    Configuration loopback = new Configuration();
    for (String option :
        List.of(
            "rest.bind-address",
            "rest.address",
            "jobmanager.bind-host",
            "taskmanager.bind-host",
            "taskmanager.host")) {
      loopback.setString(option, "127.0.0.1");
    }
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, loopback);
    env.getConfig().enableObjectReuse();
    return env;
  }

  static DataStream<String> lines(StreamExecutionEnvironment env, Path file) {
    FileSource<String> lines =
        FileSource.forRecordStreamFormat(
                new TextLineInputFormat(),
                org.apache.flink.core.fs.Path.fromLocalFile(file.toFile()))
            .build();
    return env.fromSource(lines, WatermarkStrategy.noWatermarks(), "lines");
  }

  /**
   * Takes the input, the output the parallelism of the window operator, and optionally the window.
   */
  public static void main(String[] args) throws Exception {
    run(
        args,
        WatermarkStrategy.<Event>forBoundedOutOfOrderness(Duration.ofSeconds(5))
            .withTimestampAssigner((event, previous) -> event.time));
  }

  /** The same job with a learned delay. */
  public static final class WithBudget {
    private WithBudget() {}

    /** Takes the same arguments. */
    public static void main(String[] args) throws Exception {
      run(
          args,
          FlinkWatermarks.<Event>of(
                  dev.tidemark.core.strategy.WatermarkStrategy.budget(0.01),
                  (event, previous) -> event.time)
              .forWindows(Duration.ofSeconds(10)));
    }
  }

  private static void run(String[] args, WatermarkStrategy<Event> watermarks) throws Exception {
    StreamExecutionEnvironment env = localEnvironment();
    lines(env, Path.of(args[0]))
        .flatMap(new Parse())
        .assignTimestampsAndWatermarks(watermarks)
        .keyBy(event -> event.key)
        .window(windows(args.length > 3 ? args[3] : "tumbling:10s"))
        .aggregate(new CountAndSum(), new Print())
        .setParallelism(Integer.parseInt(args[2]))
        .sinkTo(new OneFile(args[1]));
    env.execute();
  }

  private static WindowAssigner<Object, TimeWindow> windows(String text) {
    Windows windows = Windows.parse(text);
    return windows instanceof Windows.Session
        ? EventTimeSessionWindows.withGap(windows.span())
        : TumblingEventTimeWindows.of(windows.span());
  }

  /** A POJO, so that Flink serializes it without Kryo. */
  public static final class Event {
    public long time;
    public String key = "";
    public long cents;
  }

  private static final class Parse implements FlatMapFunction<String, Event> {
    private transient @Nullable Event reused;

    @Override
    public void flatMap(String line, Collector<Event> out) {
      if (line.charAt(0) == 'e') {
        return;
      }
      if (reused == null) {
        reused = new Event();
      }

      int beforeValue = line.lastIndexOf(',');
      reused.time = Long.parseLong(line, 0, line.indexOf(','), 10);
      reused.key = line.substring(line.lastIndexOf(',', beforeValue - 1) + 1, beforeValue);
      reused.cents = Workload.centsOf(line);
      out.collect(reused);
    }
  }

  private static final class CountAndSum implements AggregateFunction<Event, long[], long[]> {
    @Override
    public long[] createAccumulator() {
      return new long[2];
    }

    @Override
    public long[] add(Event event, long[] totals) {
      totals[0]++;
      totals[1] += event.cents;
      return totals;
    }

    @Override
    public long[] getResult(long[] totals) {
      return totals;
    }

    @Override
    public long[] merge(long[] a, long[] b) {
      return new long[] {a[0] + b[0], a[1] + b[1]};
    }
  }

  private static final class Print
      extends ProcessWindowFunction<long[], String, String, TimeWindow> {
    @Override
    public void process(
        String key, Context context, Iterable<long[]> results, Collector<String> out) {
      long[] totals = results.iterator().next();
      out.collect(
          String.join(
              ",",
              Instant.ofEpochMilli(context.window().getStart()).toString(),
              Instant.ofEpochMilli(context.window().getEnd()).toString(),
              key,
              Long.toString(totals[0]),
              BigDecimal.valueOf(totals[1], 2).stripTrailingZeros().toPlainString()));
    }
  }

  /** Cheaper than Flink's file sink, which stages and commits part files. */
  record OneFile(String path) implements Sink<String> {
    @Override
    public SinkWriter<String> createWriter(WriterInitContext context) throws IOException {
      Writer out = Files.newBufferedWriter(Path.of(path));
      return new SinkWriter<>() {
        @Override
        public void write(String line, SinkWriter.Context unused) throws IOException {
          out.append(line).append('\n');
        }

        @Override
        public void flush(boolean endOfInput) throws IOException {
          out.flush();
        }

        @Override
        public void close() throws IOException {
          out.close();
        }
      };
    }
  }
}
