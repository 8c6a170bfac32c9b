package dev.tidemark.formats.bytes;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tidemark.job.UsageException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks a stream and brings it to UTF-8, going by its first bytes and never by its name. */
final class Decoding {
  private static final int MAGIC_BYTES = 4;

  private Decoding() {}

  /**
   * Windows-1252 passes through unchanged, to be told from UTF-8 value by value.
   *
   * @param charset the user's word for text without a byte-order mark
   */
  static InputStream toUtf8(InputStream raw, String name, @Nullable Charset charset)
      throws IOException {
    PushbackInputStream text = new PushbackInputStream(unpack(raw, name), MAGIC_BYTES);
    String magic = peek(text);
    Charset found = charset == null ? unmarkedCharset(magic) : charset;
    if (magic.startsWith("efbbbf")) {
      text.skipNBytes(3);
      found = UTF_8;
    } else if (magic.equals("fffe0000") || magic.equals("0000feff")) {
      found = Charset.forName("UTF-32");
    } else if (magic.startsWith("fffe") || magic.startsWith("feff")) {
      found = UTF_16;
    }
    return found.equals(UTF_8) ? text : new Transcoded(new InputStreamReader(text, found));
  }

  /** No text starts with zero bytes, except as every other byte of UTF-16. */
  private static Charset unmarkedCharset(String magic) {
    if (magic.length() < 2 * MAGIC_BYTES || magic.equals("00000000")) {
      return UTF_8;
    }
    if (magic.startsWith("00", 2) && magic.startsWith("00", 6)) {
      return UTF_16LE;
    }
    return magic.startsWith("00") && magic.startsWith("00", 4) ? UTF_16BE : UTF_8;
  }

  private static InputStream unpack(InputStream raw, String name) throws IOException {
    PushbackInputStream in = new PushbackInputStream(raw, MAGIC_BYTES);
    String magic = peek(in);
    if (magic.startsWith("1f8b")) {
      return new GZIPInputStream(new AlwaysAvailable(in), 1 << 14);
    }
    boolean skippableZstdFrame = magic.startsWith("5") && magic.endsWith("2a4d18");
    if (magic.equals("28b52ffd") || skippableZstdFrame) {
      return Zstd.unpack(in);
    }
    String binary =
        switch (magic) {
          case "504b0304" -> "a zip archive or an Excel workbook";
          case "d0cf11e0" -> "an Excel workbook";
          case "fd377a58" -> "packed with xz";
          case "425a6839" -> "packed with bzip2";
          case "50415231" -> "a Parquet file";
          case "4f626a01" -> "an Avro file";
          default -> null;
        };
    if (binary != null) {
      in.close();
      throw new UsageException(
          name + " is " + binary + "; give it as CSV or JSON text: plain, gzip or zstd");
    }
    return in;
  }

  private static String peek(PushbackInputStream in) throws IOException {
    byte[] magic = in.readNBytes(MAGIC_BYTES);
    in.unread(magic);
    return HexFormat.of().formatHex(magic);
  }

  /** A class of its own, so that the native library is loaded only for input that needs it. */
  private static final class Zstd {
    static InputStream unpack(InputStream in) throws IOException {
      return new ZstdInputStreamNoFinalizer(in);
    }
  }

  /** Java 17 looks for a further gzip member only if bytes are available, and a pipe may lag. */
  private static final class AlwaysAvailable extends FilterInputStream {
    AlwaysAvailable(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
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
