package dev.tidemark.flink;

import dev.tidemark.core.MonotonicClock;
import java.util.Set;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.functions.InvalidTypesException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsSplitReassignmentOnRecovery;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.streaming.api.operators.OutputTypeConfigurable;
import org.jspecify.annotations.Nullable;

/**
 * A source whose splits carry their watermarks.
 *
 * <p>Flink looks for a source's optional abilities with {@code instanceof}. Where an interface has
 * an answer that means "not supported", the wrappers always implement it. Where its mere presence
 * changes what Flink does, a subclass adds it.
 */
sealed class KeepingSource<T, S extends SourceSplit, C>
    implements Source<T, KeptSplit<S>, C>,
        ResultTypeQueryable<T>,
        OutputTypeConfigurable<T>,
        DynamicParallelismInference,
        LineageVertexProvider {
  private static final long serialVersionUID = 1;

  private final Source<T, S, C> source;
  private final Recipe<T> recipe;

  private KeepingSource(Source<T, S, C> source, Recipe<T> recipe) {
    this.source = source;
    this.recipe = recipe;
  }

  static <T, S extends SourceSplit, C> KeepingSource<T, S, C> of(
      Source<T, S, C> source, Recipe<T> recipe) {
    return source instanceof SupportsSplitReassignmentOnRecovery
        ? new WithReassignment<>(source, recipe)
        : new KeepingSource<>(source, recipe);
  }

  @Override
  public Boundedness getBoundedness() {
    return source.getBoundedness();
  }

  @Override
  public SourceReader<T, KeptSplit<S>> createReader(SourceReaderContext context) throws Exception {
    return KeepingReader.of(
        source.createReader(context), recipe, context.metricGroup(), MonotonicClock.INSTANCE);
  }

  @Override
  public SplitEnumerator<KeptSplit<S>, C> createEnumerator(
      SplitEnumeratorContext<KeptSplit<S>> context) throws Exception {
    KeepingEnumeratorContext<S> bare = new KeepingEnumeratorContext<>(context);
    return KeepingEnumerator.of(source.createEnumerator(bare), bare);
  }

  @Override
  public SplitEnumerator<KeptSplit<S>, C> restoreEnumerator(
      SplitEnumeratorContext<KeptSplit<S>> context, C checkpoint) throws Exception {
    KeepingEnumeratorContext<S> bare = new KeepingEnumeratorContext<>(context);
    return KeepingEnumerator.of(source.restoreEnumerator(bare, checkpoint), bare);
  }

  @Override
  public SimpleVersionedSerializer<KeptSplit<S>> getSplitSerializer() {
    return new KeptSplit.Serializer<>(source.getSplitSerializer());
  }

  @Override
  public SimpleVersionedSerializer<C> getEnumeratorCheckpointSerializer() {
    return source.getEnumeratorCheckpointSerializer();
  }

  @Override
  public Set<? extends WatermarkDeclaration> declareWatermarks() {
    return source.declareWatermarks();
  }

  /** The type that Flink would find for the bare source, or null if the user must give it. */
  @Override
  @SuppressWarnings("unchecked") // Flink makes the same cast.
  public @Nullable TypeInformation<T> getProducedType() {
    if (source instanceof ResultTypeQueryable<?> typed) {
      return (TypeInformation<T>) typed.getProducedType();
    }
    try {
      return TypeExtractor.createTypeInfo(Source.class, source.getClass(), 0, null, null);
    } catch (InvalidTypesException erased) {
      return null;
    }
  }

  @Override
  @SuppressWarnings("unchecked") // Flink makes the same cast.
  public void setOutputType(TypeInformation<T> type, ExecutionConfig config) {
    if (source instanceof OutputTypeConfigurable<?> configurable) {
      ((OutputTypeConfigurable<T>) configurable).setOutputType(type, config);
    }
  }

  @Override
  public int inferParallelism(DynamicParallelismInference.Context context) {
    return source instanceof DynamicParallelismInference inference
        ? inference.inferParallelism(context)
        : ExecutionConfig.PARALLELISM_DEFAULT;
  }

  @Override
  public @Nullable LineageVertex getLineageVertex() {
    return source instanceof LineageVertexProvider provider ? provider.getLineageVertex() : null;
  }

  private static final class WithReassignment<T, S extends SourceSplit, C>
      extends KeepingSource<T, S, C> implements SupportsSplitReassignmentOnRecovery {
    private static final long serialVersionUID = 1;

    WithReassignment(Source<T, S, C> source, Recipe<T> recipe) {
      super(source, recipe);
    }
  }
}
