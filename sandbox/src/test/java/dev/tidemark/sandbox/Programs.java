package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Programs that some tests need. Without one a test is skipped, unless CI is true. */
final class Programs {
  /**
   * A script that returns, for each chart, how many of its pixels have a colour rather than a grey.
   */
  static final String COLOURED_PIXELS =
      """
      return [...document.querySelectorAll('canvas')].map(canvas => {
        const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
        let coloured = 0;
        for (let i = 0; i < pixels.length; i += 4) coloured += Math.abs(pixels[i] - pixels[i + 2]) > 80;
        return coloured;
      });
      """;

  private Programs() {}

  static File need(String program) {
    return need(
        program,
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(dir -> new File(dir, program))
            .filter(File::canExecute)
            .findFirst());
  }

  static <T> T need(String program, Optional<T> found) {
    if ("true".equals(System.getenv("CI"))) {
      assertThat(found).as("%s is installed", program).isPresent();
    }
    Assumptions.assumeTrue(found.isPresent(), "this test needs " + program);
    return found.get();
  }

  static ChromeDriver chromium() {
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    ChromeOptions options = new ChromeOptions().setBinary(need("chromium"));
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1200,1400");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(need("chromedriver")).build(),
        options);
  }
}
