package dev.tidemark.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** PostgreSQL and PgBouncer refuse to run as root, so root runs them under another account. */
final class ServerAccount {
  static final boolean IS_NEEDED = System.getProperty("user.name").equals("root");
  static final String NAME = "postgres";

  private ServerAccount() {}

  /** A temporary folder that a server may write. */
  static Path newFolder(String prefix) throws IOException {
    Path folder = Files.createTempDirectory(prefix);
    if (IS_NEEDED) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(NAME));
    }
    return folder;
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }
}
