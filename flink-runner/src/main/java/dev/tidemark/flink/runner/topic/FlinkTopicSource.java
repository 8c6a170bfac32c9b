package dev.tidemark.flink.runner.topic;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.flink.FlinkWatermarks;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.ElementType;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.log.ReadState;
import dev.tidemark.kafka.internal.connect.TopicInputEndpoint;
import dev.tidemark.kafka.internal.source.AssignedPartitions;
import dev.tidemark.kafka.internal.source.TextDecoder;
import dev.tidemark.kafka.internal.source.TopicOptions;
import dev.tidemark.kafka.internal.source.TopicSource;
import java.util.List;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.RichSourceReaderContext;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** One input that is a topic. */
public final class FlinkTopicSource
    implements Source<Element, PartitionSplit, PartitionEnumerator.State> {
  private static final long serialVersionUID = 1;

  private final Routes routes;
  private final int input;
  private final TopicInputEndpoint endpoint;
  private final TopicOptions options;
  private final TopicStart start;

  /** How many partitions this run begins with. */
  private final int partitions;

  /**
   * Finds the topic, and reads only a sample.
   *
   * @param earlier what an earlier run of the job has settled, if any has
   * @throws UsageException if the topic is unknown, or is not the one that the job began with
   */
  public FlinkTopicSource(Routes routes, int input, @Nullable TopicStart earlier, Notices notices) {
    this.routes = routes;
    this.input = input;
    endpoint = (TopicInputEndpoint) routes.cluster().inputs().get(input);
    options = endpoint.topicOptions();
    TextDecoder decoder = endpoint.newDecoder(notices);
    PartitionTable names = new PartitionTable();
    try (TopicSource topic = new TopicSource(options, names, decoder, notices)) {
      if (earlier != null) {
        topic.resume(earlier.position());
      }
      byte[] position = earlier != null ? earlier.position() : topic.startPosition();
      byte[] layout =
          earlier != null && earlier.layout().length > 0
              ? earlier.layout()
              : sample(topic, decoder, endpoint.reading());
      start = new TopicStart(position, layout);
      partitions = options.untilEnd() ? start.splits("").size() : names.size();
    }
    boolean isWaitedFor =
        routes.plan().inputs().size() > 1 && !options.untilEnd() && options.idleTimeout() == null;
    if (isWaitedFor && start.layout().length == 0) {
      notices.warning(
          routes.name(input)
              + " has no events yet, and joins and unions will wait for it; give it an idle timeout (idle: DURATION) to go on without it");
    }
  }

  /**
   * All subtasks must read values alike, so the client works their layout out, if there are any.
   */
  private static byte[] sample(TopicSource topic, TextDecoder decoder, ReadOptions reading) {
    // A gap is for the readers to report, if the job has not read past it long ago.
    topic.acceptGaps(gap -> {});
    EventBatch batch = new EventBatch(reading.columns().schema());
    long deadline =
        MonotonicClock.INSTANCE.millis() + topic.options().settings().callTimeout().toMillis();
    do {
      batch.clear();
    } while (topic.read(batch)
        && decoder.state().length == 0
        && topic.readings().stream()
            .anyMatch(partition -> partition.readState() == ReadState.READING)
        && MonotonicClock.INSTANCE.millis() < deadline);
    return decoder.state();
  }

  public TopicStart start() {
    return start;
  }

  /** Its records, decoded and with watermarks. */
  public SingleOutputStreamOperator<Element> addTo(StreamExecutionEnvironment env) {
    FlinkWatermarks<Element> watermarks =
        FlinkWatermarks.<Element>of(
                routes.plan().inputs().get(input).spec().watermarks().strategy(),
                (element, given) ->
                    element instanceof Element.Decoded row
                        ? row.time()
                        : TimestampAssigner.NO_TIMESTAMP)
            .withDeadlines((element, time) -> ((Element.Decoded) element).deadline())
            .withMarkers(element -> ((Element.Decoded) element).isMarker())
            .withSenders(element -> ((Element.Decoded) element).sender())
            .withSplitNames(split -> split.substring(split.lastIndexOf('-') + 1));
    return env.fromSource(
            watermarks.keptIn(this),
            WatermarkStrategy.noWatermarks(),
            routes.name(input),
            ElementType.INSTANCE)
        .setParallelism(Math.min(env.getParallelism(), partitions));
  }

  @Override
  public Boundedness getBoundedness() {
    return options.untilEnd() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Element, PartitionSplit> createReader(SourceReaderContext context) {
    boolean acceptsGaps = endpoint.acceptsGaps();
    return new TopicReader(
        (RichSourceReaderContext) context,
        options,
        new TopicDecoder(routes, input, endpoint, start.layout()),
        warnings -> new AssignedPartitions(options, start.position(), acceptsGaps, warnings));
  }

  @Override
  public SplitEnumerator<PartitionSplit, PartitionEnumerator.State> createEnumerator(
      SplitEnumeratorContext<PartitionSplit> context) {
    List<PartitionSplit> splits = start.splits(options.address().topic());
    return restoreEnumerator(context, new PartitionEnumerator.State(splits.size(), splits));
  }

  @Override
  public SplitEnumerator<PartitionSplit, PartitionEnumerator.State> restoreEnumerator(
      SplitEnumeratorContext<PartitionSplit> context, PartitionEnumerator.State state) {
    if (state.partitions() == 0) {
      // Tidemark 0.1.0 could take a checkpoint before it had found the partitions.
      return createEnumerator(context);
    }
    PartitionEnumerator enumerator =
        new PartitionEnumerator(context, options.address().topic(), state);
    if (!options.untilEnd()) {
      enumerator.growTo(partitions);
    }
    return enumerator;
  }

  @Override
  public SimpleVersionedSerializer<PartitionSplit> getSplitSerializer() {
    return new PartitionSplit.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<PartitionEnumerator.State> getEnumeratorCheckpointSerializer() {
    return new PartitionEnumerator.StateSerializer();
  }
}
