package dev.tidemark.job;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Writes values of your own type into a checkpoint, and reads them back. Java serialization is
 * never used, so what a checkpoint holds, and whether a later version of your program can read it,
 * is up to you.
 *
 * <pre>{@code
 * Codec<Order> orders =
 *     Codec.of(
 *         (order, out) -> { out.writeUTF(order.id()); out.writeLong(order.millis()); },
 *         in -> new Order(in.readUTF(), in.readLong()));
 * }</pre>
 */
public interface Codec<T> {
  /** Writes the value, without changing it. */
  void write(T value, DataOutput out) throws IOException;

  /** Reads exactly the bytes that {@link #write} wrote. */
  T read(DataInput in) throws IOException;

  /** The writing half of a codec. */
  interface Encoder<T> {
    /** See {@link Codec#write}. */
    void write(T value, DataOutput out) throws IOException;
  }

  /** The reading half of a codec. */
  interface Decoder<T> {
    /** See {@link Codec#read}. */
    T read(DataInput in) throws IOException;
  }

  /** A codec from its two halves. */
  static <T> Codec<T> of(Encoder<? super T> encoder, Decoder<? extends T> decoder) {
    requireNonNull(encoder, "encoder");
    requireNonNull(decoder, "decoder");
    return new Codec<>() {
      @Override
      public void write(T value, DataOutput out) throws IOException {
        encoder.write(value, out);
      }

      @Override
      public T read(DataInput in) throws IOException {
        return decoder.read(in);
      }
    };
  }
}
