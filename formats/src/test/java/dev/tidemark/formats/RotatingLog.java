package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Writes a log and rotates it as logrotate does, to app.log.1, app.log.2 and so on. */
final class RotatingLog {
  private static final List<String> SUFFIXES = List.of("", ".gz", ".zst");

  final Path path;
  private int copies;

  RotatingLog(Path folder) throws IOException {
    path = Files.createFile(folder.resolve("app.log"));
  }

  /** Row n has the key n and the value 12345. */
  static String row(int n) {
    return (1_700_000_000 + n) + "," + n + ",12345\n";
  }

  static String rows(int from, int to) {
    StringBuilder text = new StringBuilder();
    for (int n = from; n < to; n++) {
      text.append(row(n));
    }
    return text.toString();
  }

  static void append(Path file, String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.APPEND, StandardOpenOption.CREATE);
  }

  void write(String text) throws IOException {
    append(path, text);
  }

  Path copy(int number) {
    return path.resolveSibling("app.log." + number);
  }

  private void makeRoom() throws IOException {
    for (int number = copies++; number > 0; number--) {
      for (String suffix : SUFFIXES) {
        Path older = Path.of(copy(number) + suffix);
        if (Files.exists(older)) {
          Files.move(older, Path.of(copy(number + 1) + suffix));
        }
      }
    }
  }

  void rename() throws IOException {
    makeRoom();
    Files.move(path, copy(1));
    Files.createFile(path);
  }

  void copyAndTruncate() throws IOException {
    makeRoom();
    Files.copy(path, copy(1));
    Files.write(path, new byte[0]);
  }

  void gzip(int number) throws IOException {
    if (Files.exists(copy(number))) {
      try (OutputStream out =
          new GZIPOutputStream(Files.newOutputStream(Path.of(copy(number) + ".gz")))) {
        Files.copy(copy(number), out);
      }
      Files.delete(copy(number));
    }
  }

  void zstd(int number) throws IOException {
    if (Files.exists(copy(number))) {
      Files.write(Path.of(copy(number) + ".zst"), Zstd.compress(Files.readAllBytes(copy(number))));
      Files.delete(copy(number));
    }
  }

  /** Puts a longer copy in its place, as rsync does. */
  void replaceByCopyWith(String more) throws IOException {
    Path temporary = path.resolveSibling(".app.log.part");
    Files.write(temporary, (Files.readString(path) + more).getBytes(UTF_8));
    Files.move(temporary, path, StandardCopyOption.REPLACE_EXISTING);
  }
}
