package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Browser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;

/** The page of {@code tune --html} in headless Chromium. */
@Timeout(120)
class ReportPageIT {
  private static final String HOSTILE = "</script><img src=x onerror=alert(1)>";

  @TempDir Path folder;
  private ChromeDriver browser;

  private void open(Path page) {
    browser = Browser.chromium();
    browser.get(page.toUri().toString());
  }

  @AfterEach
  void closeBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  private Path report(int rows, int partitions, String options) throws Exception {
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
    Files.writeString(folder.resolve("in.csv"), csv);
    assertThat(
            Tidemark.run(folder, "tune in.csv --time t --partition p --html report.html " + options)
                .status())
        .isZero();
    return folder.resolve("report.html");
  }

  private String text(String id) {
    return browser.findElement(By.id(id)).getText();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--arrival at --window tumbling:1s", "--window session:50ms"})
  void drawsRespondsFetchesNothingAndKeepsTextAsText(String options) throws Exception {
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
    assertThat((List<?>) browser.executeScript(Browser.COLOURED_PIXELS))
        .hasSize(3)
        .allMatch(pixels -> (Long) pixels > 200);
  }

  @Test
  void staysSmallWhateverTheInput() throws Exception {
    assertThat(Files.size(report(100_000, 30_000, "--arrival at"))).isLessThan(1_000_000);
  }
}
