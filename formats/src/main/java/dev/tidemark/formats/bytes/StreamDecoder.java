package dev.tidemark.formats.bytes;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tidemark.job.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.OptionalInt;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses a stream and converts it to UTF-8. Compression and encoding are detected from the
 * first bytes, never from the file's name.
 */
public final class StreamDecoder {
  private static final int MAGIC_BYTES = 4;
  private static final String UTF8_MARK = "efbbbf";
  private static final String XZ_MARK = "fd377a58";
  private static final String PARQUET_MARK = "50415231";
  private static final String AVRO_MARK = "4f626a01";

  private StreamDecoder() {}

  /**
   * Windows-1252 passes through unchanged, to be told from UTF-8 value by value.
   *
   * @param charset the user's word for text without a byte-order mark
   */
  public static InputStream toUtf8(InputStream raw, String name, @Nullable Charset charset)
      throws IOException {
    try {
      return unpackedToUtf8(unpack(raw, name), name, charset);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  private static InputStream unpackedToUtf8(
      InputStream unpacked, String name, @Nullable Charset charset) throws IOException {
    PushbackInputStream text = new PushbackInputStream(unpacked, MAGIC_BYTES);
    String magic = peek(text);
    refuseBinary(magic, text, name, "cannot be read while it is compressed; unpack it first");
    if (magic.startsWith(UTF8_MARK)) {
      text.skipNBytes(UTF8_MARK.length() / 2);
    }
    Charset found = charsetOf(magic, charset);
    return found.equals(UTF_8) ? text : new Transcoded(new InputStreamReader(text, found));
  }

  /**
   * For a stream that {@link #toUtf8} would pass through unchanged, the length of its byte-order
   * mark, which may be 0. Empty for any other.
   */
  public static OptionalInt markOfPlainUtf8(InputStream raw, @Nullable Charset charset)
      throws IOException {
    String magic = peek(new PushbackInputStream(raw, MAGIC_BYTES));
    boolean isPlain =
        !isCompressed(magic)
            && binaryKind(magic) == null
            && charsetOf(magic, charset).equals(UTF_8);
    return isPlain
        ? OptionalInt.of(magic.startsWith(UTF8_MARK) ? UTF8_MARK.length() / 2 : 0)
        : OptionalInt.empty();
  }

  private static Charset charsetOf(String magic, @Nullable Charset given) {
    if (magic.startsWith(UTF8_MARK)) {
      return UTF_8;
    }
    if (magic.equals("fffe0000") || magic.equals("0000feff")) {
      return Charset.forName("UTF-32");
    }
    if (magic.startsWith("fffe") || magic.startsWith("feff")) {
      return UTF_16;
    }
    return given == null ? unmarkedCharset(magic) : given;
  }

  /** UTF-16 has a zero in every other byte. Two at the start are a truncated log's. */
  private static Charset unmarkedCharset(String magic) {
    if (magic.length() < 2 * MAGIC_BYTES || magic.startsWith("0000")) {
      return UTF_8;
    }
    if (magic.startsWith("00", 2) && magic.startsWith("00", 6)) {
      return UTF_16LE;
    }
    return magic.startsWith("00") && magic.startsWith("00", 4) ? UTF_16BE : UTF_8;
  }

  /** Unpacks gzip, zstd, bzip2 and xz, and passes text through. */
  public static InputStream unpack(InputStream raw, String name) throws IOException {
    PushbackInputStream in = new PushbackInputStream(raw, MAGIC_BYTES);
    String magic = peek(in);
    if (isGzip(magic)) {
      return new StrictGzipStream(in);
    }
    if (isZstd(magic)) {
      return Zstd.unpack(in);
    }
    if (isBzip2(magic)) {
      return Bzip2Stream.unpack(in);
    }
    if (magic.equals(XZ_MARK)) {
      return XzStream.unpack(in, name);
    }
    refuseBinary(magic, in, name, "cannot be read from a pipe; save it to a file and give that");
    return in;
  }

  /** Reads the stream's first bytes, and tells whether they are those of a compression. */
  public static boolean isCompressed(InputStream raw) throws IOException {
    return isCompressed(HexFormat.of().formatHex(raw.readNBytes(MAGIC_BYTES)));
  }

  private static boolean isCompressed(String magic) {
    return isGzip(magic) || isZstd(magic) || isBzip2(magic) || magic.equals(XZ_MARK);
  }

  private static boolean isBzip2(String magic) {
    return magic.compareTo("425a6831") >= 0 && magic.compareTo("425a6839") <= 0;
  }

  private static boolean isGzip(String magic) {
    return magic.startsWith("1f8b");
  }

  private static boolean isZstd(String magic) {
    boolean isSkippableFrame = magic.startsWith("5") && magic.endsWith("2a4d18");
    return magic.equals("28b52ffd") || isSkippableFrame;
  }

  /**
   * @param ofTypedFile says why a Parquet or Avro file cannot be read in this way
   */
  private static void refuseBinary(String magic, InputStream in, String name, String ofTypedFile)
      throws IOException {
    String kind = binaryKind(magic);
    if (kind != null) {
      in.close();
      throw new UsageException(
          magic.equals(PARQUET_MARK) || magic.equals(AVRO_MARK)
              ? name + " is " + kind + ", which " + ofTypedFile
              : name
                  + " is "
                  + kind
                  + "; give it as CSV or JSON text: plain, gzip, zstd, bzip2 or xz");
    }
  }

  private static @Nullable String binaryKind(String magic) {
    return switch (magic) {
      case "504b0304" -> "a zip archive or an Excel workbook";
      case "d0cf11e0" -> "an Excel workbook";
      case PARQUET_MARK -> "a Parquet file";
      case AVRO_MARK -> "an Avro file";
      default -> null;
    };
  }

  private static String peek(PushbackInputStream in) throws IOException {
    byte[] magic = in.readNBytes(MAGIC_BYTES);
    in.unread(magic);
    return HexFormat.of().formatHex(magic);
  }

  /** A class of its own, so that the native library is loaded only for input that needs it. */
  private static final class Zstd {
    static InputStream unpack(InputStream in) throws IOException {
      return new ZstdInputStreamNoFinalizer(in) {
        @Override
        public synchronized int read(byte[] buffer, int offset, int length) throws IOException {
          try {
            return super.read(buffer, offset, length);
          } catch (ZstdIOException damaged) {
            throw new ZipException(damaged.getMessage());
          }
        }
      };
    }
  }

  private static final class Transcoded extends BlockInputStream {
    private final Reader reader;
    private final char[] chars = new char[8192];
    private ByteBuffer encoded = ByteBuffer.allocate(0);

    Transcoded(Reader reader) {
      this.reader = reader;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      while (!encoded.hasRemaining()) {
        int count = reader.read(chars);
        if (count < 0) {
          return -1;
        }
        encoded = UTF_8.encode(CharBuffer.wrap(chars, 0, count));
      }
      int count = Math.min(length, encoded.remaining());
      encoded.get(buffer, offset, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
