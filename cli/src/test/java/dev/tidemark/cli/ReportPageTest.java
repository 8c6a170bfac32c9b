package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** The page of {@code tune --html} in headless Chromium. */
@Timeout(120)
class ReportPageTest {
  private static final String HOSTILE = "</script><img src=x onerror=alert(1)>";

  /** For each chart, how many of its pixels have a colour rather than a grey. */
  private static final String COLOURED_PIXELS =
      """
      return [...document.querySelectorAll('canvas')].map(canvas => {
        const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
        let coloured = 0;
        for (let i = 0; i < pixels.length; i += 4) coloured += Math.abs(pixels[i] - pixels[i + 2]) > 80;
        return coloured;
      });
      """;

  @TempDir Path folder;
  private ChromeDriver browser;

  private static Optional<File> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(dir -> new File(dir, program))
        .filter(File::canExecute)
        .findFirst();
  }

  private void open(Path page) {
    boolean installed = onPath("chromium").isPresent() && onPath("chromedriver").isPresent();
    if ("true".equals(System.getenv("CI"))) {
      assertThat(installed).as("chromium and chromedriver are on the PATH").isTrue();
    }
    assumeTrue(installed, "this test needs chromium and chromedriver on the PATH");
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium").orElseThrow());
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
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                .build(),
            options);
    browser.get(page.toUri().toString());
  }

  @AfterEach
  void closeBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  private Path report(int rows, int partitions, String options) {
    Random dice = new Random(1);
    StringBuilder csv = new StringBuilder("t,at,p\n");
    for (int i = 0; i < rows; i++) {
      long arrival = 1_700_000_000_000L + 100L * i;
      String partition =
          i == 0 ? HOSTILE : "p".repeat(partitions > 9 ? 200 : 1) + dice.nextInt(partitions);
      csv.append(arrival - (long) (dice.nextExponential() * 900))
          .append(',')
          .append(arrival)
          .append(',')
          .append(partition)
          .append('\n');
    }
    assertThat(
            Call.of(
                    folder,
                    csv.toString(),
                    "tune - --time t --partition p --html ~/report.html " + options)
                .status())
        .isZero();
    return folder.resolve("report.html");
  }

  private String text(String id) {
    return browser.findElement(By.id(id)).getText();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--arrival at --window tumbling:1s", "--window session:50ms"})
  void drawsRespondsFetchesNothingAndKeepsTextAsText(String options) {
    open(report(5000, 3, options));
    assertThat(text("verdict")).isEqualTo("within budget");
    assertThat(text("partitions")).contains(HOSTILE);
    assertThat(text("findings")).contains(HOSTILE);
    assertThat(browser.findElements(By.tagName("img"))).isEmpty();

    browser.findElement(By.id("slider")).sendKeys(Keys.HOME);
    assertThat(text("delay")).isEqualTo("0s");
    assertThat(text("verdict")).isEqualTo("over budget");
    browser.findElement(By.id("zoom")).click();
    browser.findElement(By.id("reset")).click();
    assertThat(text("verdict")).isEqualTo("within budget");

    assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat((List<?>) browser.executeScript(COLOURED_PIXELS))
        .hasSize(3)
        .allMatch(pixels -> (Long) pixels > 200);
  }

  @Test
  void staysSmallWhateverTheInput() throws IOException {
    assertThat(Files.size(report(100_000, 30_000, "--arrival at"))).isLessThan(1_000_000);
  }
}
