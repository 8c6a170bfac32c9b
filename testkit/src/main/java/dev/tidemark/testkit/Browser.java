package dev.tidemark.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Headless Chromium, for the tests of pages. A test brings Selenium's Chrome driver itself. */
public final class Browser {
  /**
   * A script that returns, for each chart, how many of its pixels have a colour rather than a grey.
   */
  public static final String COLOURED_PIXELS =
      """
      return [...document.querySelectorAll('canvas')].map(canvas => {
        if (!canvas.width || !canvas.height) return 0; // It has not been laid out yet.
        const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
        let coloured = 0;
        for (let i = 0; i < pixels.length; i += 4) coloured += Math.abs(pixels[i] - pixels[i + 2]) > 80;
        return coloured;
      });
      """;

  private static final int PHONE_WIDTH = 360;
  private static final int PHONE_HEIGHT = 740;

  private Browser() {}

  /** Opens a window of a desktop's size. The caller quits it. */
  public static ChromeDriver chromium() {
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    ChromeOptions options = new ChromeOptions().setBinary(Prerequisites.need("chromium"));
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
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Prerequisites.need("chromedriver"))
            .build(),
        options);
  }

  /** Shows this page and later ones as a small phone does. No window can be made that narrow. */
  public static void usePhoneScreen(ChromeDriver browser) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of(
            "width", PHONE_WIDTH, "height", PHONE_HEIGHT, "deviceScaleFactor", 1, "mobile", true));
  }

  /** Undoes {@link #usePhoneScreen}. */
  public static void useDesktopScreen(ChromeDriver browser) {
    browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
  }

  /** Whether the page as a whole is wider than the screen. */
  public static boolean scrollsSideways(ChromeDriver browser) {
    return Boolean.TRUE.equals(
        browser.executeScript(
            "return document.documentElement.scrollWidth > document.documentElement.clientWidth"));
  }

  /**
   * Saves what the screen shows as {@code target/screenshots/NAME.png}, for a person to look at.
   */
  public static void screenshot(ChromeDriver browser, String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }
}
