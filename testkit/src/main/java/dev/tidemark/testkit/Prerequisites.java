package dev.tidemark.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Programs that some tests need. Without one a test is skipped, or fails if CI is true. */
public final class Prerequisites {
  /** Not System.err, which the build diverts to a test's report. */
  private static final PrintStream CONSOLE =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private static final Set<String> ANNOUNCED = ConcurrentHashMap.newKeySet();

  private Prerequisites() {}

  /** The program of that name, from the PATH or from where Debian puts servers. */
  public static File need(String program) {
    String path = requireNonNullElse(System.getenv("PATH"), "") + File.pathSeparator + "/usr/sbin";
    return need(
        program,
        Stream.of(path.split(File.pathSeparator, -1))
            .map(folder -> new File(folder, program))
            .filter(File::canExecute)
            .findFirst());
  }

  public static <T> T need(String program, Optional<T> found) {
    // The benchmarks come here too, and have no JUnit to call.
    if (found.isPresent()) {
      return found.get();
    }
    if ("true".equals(System.getenv("CI"))) {
      Assertions.fail(program + " is not installed");
    }
    if (ANNOUNCED.add(program)) {
      CONSOLE.println("Skipping tests that need " + program + ", which is not installed.");
    }
    return Assumptions.abort("this test needs " + program);
  }
}
