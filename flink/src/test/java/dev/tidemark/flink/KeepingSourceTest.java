package dev.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.ExternallyInducedSourceReader;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SupportsBatchSnapshot;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.apache.flink.api.connector.source.SupportsSplitReassignmentOnRecovery;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.streaming.api.operators.OutputTypeConfigurable;
import org.junit.jupiter.api.Test;

/** The wrapper must show Flink the abilities of the user's source, and no others. */
class KeepingSourceTest {
  private static final FlinkWatermarks<Long> WATERMARKS =
      FlinkWatermarks.of(WatermarkStrategy.parse("bounded:0"));

  private final List<String> calls = new ArrayList<>();

  /** An object with those interfaces, which answers by the name of the method. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T> T answering(Map<String, ?> answers, Class<?>... interfaces) {
    return (T)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            interfaces,
            (self, method, arguments) -> {
              calls.add(method.getName() + "/" + method.getParameterCount());
              return answers.get(method.getName());
            });
  }

  @Test
  @SuppressWarnings("unchecked")
  void everyOptionalInterfaceOfTheSourceItsEnumeratorAndItsReaderIsPassedOn() throws Exception {
    LineageVertex lineage = List::of;
    Object enumerator =
        answering(
            Map.of(),
            SplitEnumerator.class,
            SupportsBatchSnapshot.class,
            SupportsHandleExecutionAttemptSourceEvent.class);
    Object reader =
        answering(
            Map.of("shouldTriggerCheckpoint", Optional.of(3L)),
            ExternallyInducedSourceReader.class);
    Source<Long, ?, ?> kept =
        WATERMARKS.keptIn(
            answering(
                Map.of(
                    "inferParallelism",
                    7,
                    "getLineageVertex",
                    lineage,
                    "createEnumerator",
                    enumerator,
                    "createReader",
                    reader),
                Source.class,
                DynamicParallelismInference.class,
                LineageVertexProvider.class,
                OutputTypeConfigurable.class,
                SupportsSplitReassignmentOnRecovery.class));

    ((OutputTypeConfigurable<Long>) kept).setOutputType(Types.LONG, new ExecutionConfig());
    ((SupportsHandleExecutionAttemptSourceEvent) kept.createEnumerator(null))
        .handleSourceEvent(0, 1, null);

    assertThat(calls).contains("setOutputType/2", "handleSourceEvent/3");
    assertThat(kept).isInstanceOf(SupportsSplitReassignmentOnRecovery.class);
    assertThat(kept.createEnumerator(null)).isInstanceOf(SupportsBatchSnapshot.class);
    assertThat(((DynamicParallelismInference) kept).inferParallelism(null)).isEqualTo(7);
    assertThat(((LineageVertexProvider) kept).getLineageVertex()).isSameAs(lineage);
    SourceReaderContext context = answering(Map.of(), SourceReaderContext.class);
    assertThat(
            ((ExternallyInducedSourceReader<?, ?>) kept.createReader(context))
                .shouldTriggerCheckpoint())
        .contains(3L);
  }

  @Test
  void aPlainSourceGainsNoAbilityAndNeedsNoType() throws Exception {
    Source<Long, ?, ?> kept = WATERMARKS.keptIn(new NumberSequenceSource(0, 9));
    SourceReaderContext context = answering(Map.of(), SourceReaderContext.class);

    assertThat(kept).isNotInstanceOf(SupportsSplitReassignmentOnRecovery.class);
    assertThat(kept.createReader(context)).isNotInstanceOf(ExternallyInducedSourceReader.class);
    assertThat(((DynamicParallelismInference) kept).inferParallelism(null))
        .isEqualTo(ExecutionConfig.PARALLELISM_DEFAULT);
    assertThat(
            new StreamExecutionEnvironment()
                .fromSource(
                    kept,
                    org.apache.flink.api.common.eventtime.WatermarkStrategy.noWatermarks(),
                    "kept")
                .getType())
        .isEqualTo(Types.LONG);
  }
}
