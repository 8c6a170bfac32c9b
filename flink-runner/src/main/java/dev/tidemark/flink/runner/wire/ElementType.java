package dev.tidemark.flink.runner.wire;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;

/** Tells Flink about {@link Element}, so that it needs no Kryo. */
public final class ElementType extends GenericTypeInfo<Element> {
  private static final long serialVersionUID = 1;

  public static final ElementType INSTANCE = new ElementType();

  private ElementType() {
    super(Element.class);
  }

  @Override
  public TypeSerializer<Element> createSerializer(SerializerConfig config) {
    return new CodecSerializer<>(ElementCodec.class);
  }
}
