package dev.tidemark.flink;

import dev.tidemark.core.MonotonicClock;
import java.util.Set;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A source whose splits carry their watermarks. */
final class KeepingSource<T, S extends SourceSplit, C> implements Source<T, KeptSplit<S>, C> {
  private static final long serialVersionUID = 1;

  private final Source<T, S, C> source;
  private final Recipe<T> recipe;

  KeepingSource(Source<T, S, C> source, Recipe<T> recipe) {
    this.source = source;
    this.recipe = recipe;
  }

  @Override
  public Boundedness getBoundedness() {
    return source.getBoundedness();
  }

  @Override
  public SourceReader<T, KeptSplit<S>> createReader(SourceReaderContext context) throws Exception {
    return new KeepingReader<>(
        source.createReader(context), recipe, context.metricGroup(), MonotonicClock.INSTANCE);
  }

  @Override
  public SplitEnumerator<KeptSplit<S>, C> createEnumerator(
      SplitEnumeratorContext<KeptSplit<S>> context) throws Exception {

    return new KeepingEnumerator<>(
        source.createEnumerator(new KeepingEnumerator.Context<>(context)));
  }

  @Override
  public SplitEnumerator<KeptSplit<S>, C> restoreEnumerator(
      SplitEnumeratorContext<KeptSplit<S>> context, C checkpoint) throws Exception {

    return new KeepingEnumerator<>(
        source.restoreEnumerator(new KeepingEnumerator.Context<>(context), checkpoint));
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
}
