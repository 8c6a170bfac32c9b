package dev.tidemark.flink.runner.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** Lets Flink send, store and copy whatever has a {@link Codec} with a public constructor. */
public final class CodecSerializer<T> extends TypeSerializer<T> {
  private static final long serialVersionUID = 1;

  /** The version of all that the runner keeps in Flink's state. */
  public static final int STATE_VERSION = 1;

  private final Class<? extends Codec<T>> type;
  private transient @Nullable Codec<T> codec;

  public CodecSerializer(Class<? extends Codec<T>> type) {
    this.type = type;
  }

  public static void checkVersion(long version) throws IOException {
    if (version != STATE_VERSION) {
      throw new IOException(
          "the job's state is from a newer Tidemark; resume it with that release");
    }
  }

  private Codec<T> codec() {
    if (codec == null) {
      codec = InstantiationUtil.instantiate(type);
    }
    return codec;
  }

  @Override
  public void serialize(T value, DataOutputView out) throws IOException {
    codec().write(value, out);
  }

  @Override
  public T deserialize(DataInputView in) throws IOException {
    return codec().read(in);
  }

  @Override
  public T deserialize(T reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public T copy(T value) {
    try {
      DataOutputSerializer bytes = new DataOutputSerializer(64);
      serialize(value, bytes);
      return deserialize(new DataInputDeserializer(bytes.wrapAsByteBuffer()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public T copy(T value, T reuse) {
    return copy(value);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public @Nullable T createInstance() {
    return null;
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return this;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CodecSerializer<?> that && that.type.equals(type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    Snapshot<T> snapshot = new Snapshot<>();
    snapshot.type = type;
    return snapshot;
  }

  /** Checkpoints name this class and the codecs, so none of them may move. */
  public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private @Nullable Class<? extends Codec<T>> type;

    @Override
    public int getCurrentVersion() {
      return STATE_VERSION;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(requireNonNull(type).getName());
    }

    @Override
    public void readSnapshot(int version, DataInputView in, ClassLoader loader) throws IOException {
      checkVersion(version);
      type = InstantiationUtil.<Codec<T>>resolveClassByName(in, loader);
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
      return new CodecSerializer<>(requireNonNull(type));
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> old) {
      return old instanceof Snapshot<T> that && Objects.equals(that.type, type)
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.incompatible();
    }
  }
}
