package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A release archive, unpacked into a folder with a space in its name and reached through a link.
 */
record Installed(Path home, Path folder) {
  /** A test's runs are too short to gain from the optimizing compiler. */
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  /** Afterwards the folder has {@code tidemark} and {@code examples}, as the source tree does. */
  static Installed from(String module, Path folder) throws Exception {
    Path archive;
    try (Stream<Path> built = Files.list(Path.of("..", module, "target"))) {
      archive =
          built
              .filter(file -> file.toString().endsWith(".tar.gz"))
              .findAny()
              .orElseThrow()
              .toAbsolutePath();
    }
    Path programs = Files.createDirectories(folder.resolve("my programs"));
    assertThat(
            new ProcessBuilder(Prerequisites.need("tar").getPath(), "xzf", archive.toString())
                .directory(programs.toFile())
                .start()
                .waitFor())
        .isZero();
    Path home = programs.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
    assertThat(programs.toFile().list()).containsExactly(home.getFileName().toString());
    return new Installed(home, folder).linkedInto(folder);
  }

  /** The same installation, with another folder to work in. */
  Installed linkedInto(Path other) throws IOException {
    Files.createSymbolicLink(
        other.resolve("tidemark"), other.relativize(home.resolve("bin/tidemark")));
    Files.createSymbolicLink(other.resolve("examples"), home.resolve("examples"));
    return new Installed(home, other);
  }

  /** Starts a line of shell. All that it prints goes to {@link #printed}. */
  Process start(String line) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", "exec " + line)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("printed").toFile());
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    shell.environment().put("JAVA_OPTS", QUICK_START);
    return shell.start();
  }

  String printed() throws IOException {
    return Files.readString(folder.resolve("printed"));
  }

  String run(String line) throws IOException, InterruptedException {
    assertThat(start(line).waitFor()).as(line + "\n" + printed()).isZero();
    return printed();
  }
}
