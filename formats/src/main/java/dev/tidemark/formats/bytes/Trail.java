package dev.tidemark.formats.bytes;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Follows how far a file's text has been made into rows, and leads a later run back there. The
 * reading thread owns it.
 *
 * <p>A replayed file must be the same as before. If its size and date say so, it is not read again;
 * if only its date has changed, as after a copy, the part that had been read is checked against its
 * checksums. A followed file grows, so it is known by its identity and the bytes before the place,
 * and it is looked for under its rotated names too.
 */
public final class Trail {
  /** A place, with what was known of the file when it was reached. Immutable. */
  public static final class Place {
    private final Anchor anchor;
    private final Fingerprint fingerprint;

    /** Which file a followed path stood for; null in a replay. */
    private final @Nullable String identity;

    private Place(Anchor anchor, Fingerprint fingerprint, @Nullable String identity) {
      this.identity = identity;
      this.anchor = anchor;
      this.fingerprint = fingerprint;
    }

    /**
     * Writes what {@link Trail#resume} reads.
     *
     * @param readUpTo a place at or after this one, up to which the file must not change
     */
    public void save(Place readUpTo, DataOutput out) throws IOException {
      anchor.save(out);
      readUpTo.fingerprint.save(out);
      if (identity != null) {
        out.writeUTF(identity);
      }
    }
  }

  private final Path file;
  private final @Nullable Charset charset;
  private final boolean isFollowed;

  /**
   * For a followed path, the offset at which each file began, and its identity. The fetcher adds
   * them.
   */
  private final NavigableMap<Long, String> restarts = new ConcurrentSkipListMap<>();

  private final CRC32C checksum = new CRC32C();
  private Fingerprint earlier;
  private Path startFile;
  private Anchor start = Anchor.START;
  private Anchor reached = Anchor.START;

  Trail(Path file, @Nullable Charset charset, boolean isFollowed) {
    this.file = file;
    this.charset = charset;
    this.isFollowed = isFollowed;
    this.startFile = file;
    this.earlier = Fingerprint.of(file);
    if (isFollowed) {
      restarts.put(0L, identityOf(file));
    }
  }

  /** Takes the next bytes of the text. */
  public void pass(byte[] bytes, int from, int to) {
    checksum.update(bytes, from, to - from);
    reached = reached.plus(bytes, from, to);
  }

  public Place place() {
    if (isFollowed) {
      Map.Entry<Long, String> restart = requireNonNull(restarts.floorEntry(reached.offset()));
      restarts.headMap(restart.getKey(), false).clear();
      return new Place(reached.from(restart.getKey()), earlier, restart.getValue());
    }
    Fingerprint.Stretch stretch =
        new Fingerprint.Stretch(start.offset(), reached.offset(), (int) checksum.getValue());
    return new Place(reached, earlier.plus(List.of(stretch)), null);
  }

  /** Says that the text from that offset on is a new file's. */
  void onRestart(long offset, @Nullable Object fileKey) {
    restarts.put(offset, String.valueOf(fileKey));
  }

  private static String identityOf(Path path) {
    try {
      return String.valueOf(Files.readAttributes(path, BasicFileAttributes.class).fileKey());
    } catch (IOException gone) {
      return "";
    }
  }

  /**
   * Makes reading start at the saved place.
   *
   * @throws UsageException if the file has changed
   */
  public void resume(DataInput in) throws IOException {
    start = Anchor.read(in);
    reached = start;
    Fingerprint saved = Fingerprint.read(in);
    try {
      if (isFollowed) {
        startFile = findFollowed(in.readUTF());
        restarts.put(0L, identityOf(startFile));
      } else {
        checkUnchanged(saved);
        earlier = earlier.plus(saved.stretches());
      }
    } catch (IOException e) {
      throw new TidemarkException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private void checkUnchanged(Fingerprint saved) throws IOException {
    if (saved.size() != earlier.size()) {
      throw changed(
          "it had "
              + Texts.count(saved.size(), "byte")
              + " and now has "
              + Texts.number(earlier.size())
              + (saved.size() < earlier.size()
                  ? " (a file that grows needs --follow from the start)"
                  : ""));
    }
    try (InputStream text = textOf(file)) {
      if (!(saved.modifiedMillis() == earlier.modifiedMillis()
          ? start.seek(text)
          : saved.matches(text))) {
        throw changed("rows that had been read are different now");
      }
    }
  }

  private Path findFollowed(String identity) throws IOException {
    List<Path> rotated = rotatedFiles();
    // A new file may well begin with the same bytes, such as a header.
    boolean wasRenamed =
        !identityOf(file).equals(identity)
            && rotated.stream().anyMatch(other -> identityOf(other).equals(identity));
    if (!wasRenamed && holdsStart(file)) {
      return file;
    }
    if (!rotated.isEmpty()
        && (!wasRenamed || identityOf(rotated.get(0)).equals(identity))
        && holdsStart(rotated.get(0))) {
      return rotated.get(0);
    }
    throw changed(
        "the rows that had been read are neither in it nor in the last file that it was rotated to");
  }

  /**
   * Such as app.log.1 or app.log-20240131, newest first. Resuming in an older one would skip some.
   */
  private List<Path> rotatedFiles() throws IOException {
    String name = String.valueOf(file.getFileName());
    try (Stream<Path> siblings = Files.list(file.toAbsolutePath().resolveSibling("."))) {
      return siblings
          .filter(
              other ->
                  String.valueOf(other.getFileName())
                          .matches(Pattern.quote(name) + "[-._][-._\\d]*(old)?")
                      && Files.isRegularFile(other))
          .sorted(
              Comparator.comparingLong((Path other) -> other.toFile().lastModified()).reversed())
          .toList();
    }
  }

  private boolean holdsStart(Path candidate) throws IOException {
    try (InputStream text = textOf(candidate)) {
      return start.seek(text);
    }
  }

  private InputStream textOf(Path source) throws IOException {
    return Decoding.toUtf8(new FileInputStream(source.toFile()), source.toString(), charset);
  }

  private UsageException changed(String how) {
    return new UsageException(
        "the input "
            + file
            + " has changed since the checkpoint: "
            + how
            + "; put it back as it was, or give another checkpoint folder to start from its first row");
  }

  /** The file in which reading starts: this one, or the one that it was rotated to. */
  Path startFile() {
    return startFile;
  }

  long startOffset() {
    return start.offset();
  }
}
