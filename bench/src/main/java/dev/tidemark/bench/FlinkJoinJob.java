package dev.tidemark.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.util.Collector;

/**
 * The {@link JoinWorkload} with Flink's own interval join, written with the care of {@link
 * FlinkJob}.
 */
public final class FlinkJoinJob {
  private FlinkJoinJob() {}

  /** Takes the workload's folder, the output and the parallelism of the join. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = FlinkJob.localEnvironment();
    byId(FlinkJob.lines(env, Path.of(args[0], "orders.csv")))
        .intervalJoin(byId(FlinkJob.lines(env, Path.of(args[0], "payments.csv"))))
        .between(Duration.ZERO, Duration.ofSeconds(3))
        .process(new Print())
        .setParallelism(Integer.parseInt(args[2]))
        .sinkTo(new FlinkJob.OneFile(args[1]));
    env.execute();
  }

  private static KeyedStream<Row, String> byId(DataStream<String> lines) {
    return lines
        .flatMap(new Parse())
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Row>forBoundedOutOfOrderness(Duration.ofSeconds(5))
                .withTimestampAssigner((row, previous) -> row.time))
        .keyBy(row -> row.id);
  }

  /** A POJO, so that Flink serializes it without Kryo. */
  public static final class Row {
    public long time;
    public String id = "";
    public String value = "";
  }

  private static final class Parse implements FlatMapFunction<String, Row> {
    @Override
    public void flatMap(String line, Collector<Row> out) {
      if (line.charAt(0) != 'e') {
        int afterTime = line.indexOf(',');
        int beforeValue = line.lastIndexOf(',');
        Row row = new Row();
        row.time = Long.parseLong(line, 0, afterTime, 10);
        row.id = line.substring(afterTime + 1, beforeValue);
        row.value = line.substring(beforeValue + 1);
        out.collect(row);
      }
    }
  }

  private static final class Print extends ProcessJoinFunction<Row, Row, String> {

    @Override
    public void processElement(Row order, Row payment, Context context, Collector<String> out) {
      out.collect(
          Instant.ofEpochMilli(context.getLeftTimestamp())
              + ","
              + order.id
              + ","
              + order.value
              + ","
              + payment.value);
    }
  }
}
