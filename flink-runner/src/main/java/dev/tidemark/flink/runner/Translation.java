package dev.tidemark.flink.runner;

import dev.tidemark.flink.runner.io.FilesSource;
import dev.tidemark.flink.runner.io.TableOperator;
import dev.tidemark.flink.runner.io.TopicInputOperator;
import dev.tidemark.flink.runner.io.TopicSinks;
import dev.tidemark.flink.runner.ledger.BranchOperator;
import dev.tidemark.flink.runner.ledger.LedgerOperator;
import dev.tidemark.flink.runner.stage.StageOperator;
import dev.tidemark.flink.runner.stage.StageOperators;
import dev.tidemark.flink.runner.topic.FlinkTopicSource;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.ElementOperator;
import dev.tidemark.flink.runner.wire.ElementType;
import dev.tidemark.flink.runner.wire.Pick;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/**
 * Lays a job out as Flink operators. The operators and their state are the same in both layouts,
 * one chain or a graph with shuffles, so either can resume from a checkpoint of the other.
 */
final class Translation {
  private static final KeySelector<Element, String> KEY = Element::key;

  private final StreamExecutionEnvironment env;
  private final Routes routes;

  /** By stream, the operator that emits its rows. */
  private final List<DataStream<Element>> streams = new ArrayList<>();

  /** The operators whose elements for tables and for the ledger have to be picked up. */
  private final Set<DataStream<Element>> senders = new LinkedHashSet<>();

  Translation(StreamExecutionEnvironment env, ClusterJob job) {
    this.env = env;
    routes =
        new Routes(
            job,
            env.getParallelism() == 1
                && IntStream.range(0, job.inputs().size()).noneMatch(job::isReadInParallel));
  }

  Routes routes() {
    return routes;
  }

  /** Returns the bytes for standard output, if a table goes there. */
  Optional<DataStream<byte[]>> build(@Nullable JobFolder folder, Notices notices) {
    addInputs(folder, notices);
    for (int stream = streams.size(); stream < routes.streams(); stream++) {
      streams.add(addStage(stream));
    }
    if (routes.hasBranches()) {
      addOperator(
          "branches",
          keyed(routes.isChain() ? last() : gather(senders, Routes.BRANCHES, false)),
          new BranchOperator(routes));
    }
    end(
        gather(senders, Routes.LEDGER, false)
            .transform(
                "ledger",
                ElementType.INSTANCE,
                new LedgerOperator(routes, folder == null ? null : folder.path().toString())),
        "ledger");
    DataStream<byte[]> stdout = null;
    for (int table = 0; table < routes.cluster().tables().size(); table++) {
      DataStream<byte[]> printed = addTable(table, folder);
      if (printed != null) {
        stdout = stdout == null ? printed : union(stdout, printed);
      }
    }
    return Optional.ofNullable(stdout);
  }

  private void addInputs(@Nullable JobFolder folder, Notices notices) {
    DataStream<Element> files = null;
    for (int input = 0; input < routes.plan().inputs().size(); input++) {
      if (routes.cluster().isReadInParallel(input)) {
        FlinkTopicSource topic =
            new FlinkTopicSource(
                routes, input, folder == null ? null : folder.startOf(input), notices);
        if (folder != null) {
          folder.keepStart(input, topic.start());
        }
        DataStream<Element> records = topic.addTo(env).uid("topic " + routes.name(input));
        streams.add(
            addOperator(
                    "intake " + routes.name(input),
                    records,
                    new TopicInputOperator(routes, input, topic.getBoundedness()))
                .setParallelism(records.getParallelism()));
      } else {
        if (files == null) {
          files =
              env.fromSource(
                      new FilesSource(routes, folder == null ? null : folder.path().toString()),
                      WatermarkStrategy.noWatermarks(),
                      "files",
                      ElementType.INSTANCE)
                  .uid("files")
                  .setParallelism(1);
          senders.add(files);
        }
        streams.add(files);
      }
    }
  }

  private DataStream<Element> addStage(int stream) {
    Node stage = routes.node(stream);
    StageOperator operator = StageOperators.of(routes, stream);
    Set<DataStream<Element>> from = new LinkedHashSet<>();
    stage.inputs().forEach(input -> from.add(streams.get(routes.stream(input.id()))));
    DataStream<Element> rows = routes.isChain() ? last() : gather(from, stream, true);
    SingleOutputStreamOperator<Element> added =
        addOperator("stage " + stage.id(), operator.isKeyed() ? keyed(rows) : rows, operator);
    if (stage instanceof Node.Reorder) {
      return added.setParallelism(1);
    }
    // A stage without keys stays with what it reads, since spreading rows would change their order.
    return operator.isKeyed()
        ? added
        : added.setParallelism(
            from.stream().mapToInt(DataStream::getParallelism).min().orElseThrow());
  }

  private SingleOutputStreamOperator<Element> addOperator(
      String name, DataStream<Element> input, ElementOperator operator) {
    SingleOutputStreamOperator<Element> added =
        input.transform(name, ElementType.INSTANCE, operator).uid(uidOf(name));
    if (routes.isChain()) {
      senders.clear();
    }
    senders.add(added);
    return added;
  }

  /** The end of the chain. */
  private DataStream<Element> last() {
    return senders.iterator().next();
  }

  private DataStream<Element> keyed(DataStream<Element> rows) {
    return routes.isChain()
        ? DataStreamUtils.reinterpretAsKeyedStream(rows, KEY, Types.STRING)
        : rows.keyBy(KEY, Types.STRING);
  }

  private static DataStream<Element> gather(
      Collection<DataStream<Element>> from, int address, boolean withWatermarks) {
    return from.stream()
        .<DataStream<Element>>map(
            sender ->
                sender
                    .transform("pick", ElementType.INSTANCE, new Pick(address, withWatermarks))
                    .setParallelism(sender.getParallelism()))
        .reduce(Translation::union)
        .orElseThrow();
  }

  @SuppressWarnings("unchecked") // An array for the varargs.
  private static <T> DataStream<T> union(DataStream<T> first, DataStream<T> second) {
    return first.union(second);
  }

  private @Nullable DataStream<byte[]> addTable(int index, @Nullable JobFolder folder) {
    OutputEndpoint endpoint = routes.cluster().tables().get(index).endpoint();
    List<Node.Output> outputs = routes.plan().outputs();
    Collection<DataStream<Element>> from =
        index < outputs.size() && !routes.isChain()
            ? List.of(streams.get(routes.stream(outputs.get(index).input().id())))
            : senders;
    DataStream<Element> rows =
        gather(from, routes.addressOfTable(index), endpoint.needsWatermark() && !routes.isChain());
    String name = "table " + index;
    if (endpoint.connector().has(Connector.Capability.COMMIT)) {
      // The same parallelism keeps the corrections of a result in order.
      rows.sinkTo(TopicSinks.of(routes, index, folder == null ? null : folder.outboxes()))
          .name(name)
          .uid(uidOf(name))
          .setParallelism(from.size() == 1 ? rows.getParallelism() : 1);
      return null;
    }
    SingleOutputStreamOperator<byte[]> written =
        rows.transform(
            name,
            PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
            new TableOperator(routes, index));
    end(written, name);
    return endpoint.isStdout() ? written : null;
  }

  private String uidOf(String name) {
    return routes.cluster().inheritance().operatorId(name);
  }

  private <T> void end(SingleOutputStreamOperator<T> operator, String name) {
    operator
        .uid(uidOf(name))
        .setParallelism(1)
        .sinkTo(new DiscardingSink<>())
        .name("end")
        .setParallelism(1);
  }
}
