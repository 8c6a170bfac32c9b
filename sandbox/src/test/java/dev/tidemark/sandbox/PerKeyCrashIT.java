package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each key's own watermark survives a kill, and so does the record of its early rows. */
@Timeout(120)
class PerKeyCrashIT {
  private static final String JOB =
      "run in.csv --time t --time-format epoch-ms --key k --window sliding:2s/1s --lateness 200ms"
          + " --delay 1m --per-key 100ms --early 700ms";
  private static final String RESUMABLE =
      JOB + " --out out.csv --side-output lost.csv --checkpoint state --checkpoint-every 7001rows";

  @TempDir Path folder;

  @Test
  void theOutputsAreThoseOfAnUndisturbedRun() throws Exception {
    Random dice = new Random(1);
    try (Writer out = Files.newBufferedWriter(folder.resolve("in.csv"))) {
      out.write("t,k\n");
      for (int row = 0; row < 400_000; row++) {
        int key = dice.nextInt(200);
        out.write((row - 250L * key - (long) (dice.nextExponential() * 500)) + ",k" + key + "\n");
      }
    }
    Tidemark.run(folder, JOB + " --out whole.csv --side-output whole-lost.csv");

    Process killed = Tidemark.start(folder, RESUMABLE);
    try {
      long third = Files.size(folder.resolve("whole.csv")) / 3;
      Tidemark.await(killed, () -> folder.resolve("out.csv").toFile().length() >= third);
    } finally {
      killed.destroyForcibly().waitFor();
    }

    assertThat(Tidemark.run(folder, RESUMABLE).err()).contains("resuming after row");
    assertThat(folder.resolve("out.csv")).hasSameBinaryContentAs(folder.resolve("whole.csv"));
    assertThat(folder.resolve("lost.csv"))
        .hasSameBinaryContentAs(folder.resolve("whole-lost.csv"))
        .content()
        .contains("its key's own watermark");
  }
}
