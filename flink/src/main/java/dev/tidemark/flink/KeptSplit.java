package dev.tidemark.flink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/**
 * A split of the user's source, and the watermark that travels with it.
 *
 * @param strategy the text of the strategy that saved {@code state}
 * @param state empty for a split that has no watermark yet
 * @param isReaders whether the state is that of the whole reader, which did not tell its splits
 *     apart
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record KeptSplit<S extends SourceSplit>(S split, String strategy, byte[] state, boolean isReaders)
    implements SourceSplit {
  static <S extends SourceSplit> KeptSplit<S> fresh(S split) {
    return new KeptSplit<>(split, "", new byte[0], false);
  }

  /** A list that the user's source may change, as it may one from Flink. */
  static <S extends SourceSplit> List<S> bare(List<KeptSplit<S>> splits) {
    return splits.stream().map(KeptSplit::split).collect(Collectors.toCollection(ArrayList::new));
  }

  @Override
  public String splitId() {
    return split.splitId();
  }

  /** Stores the user's split with its own serializer and version. */
  record Serializer<S extends SourceSplit>(SimpleVersionedSerializer<S> splits)
      implements SimpleVersionedSerializer<KeptSplit<S>> {
    /** Far from the small numbers that sources use, so that a bare source's split is told apart. */
    private static final int VERSION_1 = 0x544D0001;

    @Override
    public int getVersion() {
      return VERSION_1;
    }

    @Override
    public byte[] serialize(KeptSplit<S> kept) throws IOException {
      DataOutputSerializer out = new DataOutputSerializer(256 + kept.state().length);
      SimpleVersionedSerialization.writeVersionAndSerialize(splits, kept.split(), out);
      StringValue.writeString(kept.strategy(), out);
      out.writeBoolean(kept.isReaders());
      out.write(kept.state());
      return out.getCopyOfBuffer();
    }

    @Override
    public KeptSplit<S> deserialize(int version, byte[] bytes) throws IOException {
      if (version != VERSION_1) {
        throw new IOException(
            "this split was saved by a newer Tidemark, or by the source without keptIn; restore it with"
                + " the same release, or give the source a new uid and a start position");
      }
      DataInputDeserializer in = new DataInputDeserializer(bytes);
      S split = SimpleVersionedSerialization.readVersionAndDeSerialize(splits, in);
      String strategy = StringValue.readString(in);
      boolean isReaders = in.readBoolean();
      return new KeptSplit<>(
          split, strategy, Arrays.copyOfRange(bytes, in.getPosition(), bytes.length), isReaders);
    }
  }
}
