package io.teraleaf.e2e.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.Ports;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.AddHasCdp;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;
import org.openqa.selenium.remote.Command;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.Response;
import org.openqa.selenium.remote.http.HttpClient;

/** A headless browser with an empty profile, which can reach nothing but loopback. */
final class Chromium implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final ChromeDriverService service;
  private final RemoteWebDriver driver;
  private final Path downloads;

  private Chromium(ChromeDriverService service, RemoteWebDriver driver, Path downloads) {
    this.service = service;
    this.driver = driver;
    this.downloads = downloads;
  }

  static Chromium start(Path folder) throws IOException, InterruptedException {
    Path downloads = Files.createDirectories(folder.resolve("downloads"));
    ChromeOptions options = options(downloads);
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(new File(Tool.CHROMEDRIVER.require()))
            .usingPort(Ports.free())
            .withTimeout(START_LIMIT)
            .withLogFile(folder.resolve("chromedriver.log").toFile())
            .build();
    service.start();
    try {
      // ChromeDriver, unlike its superclass, needs Selenium Manager.
      var executor =
          new HttpCommandExecutor(
              HttpClient.Factory.createDefault().createClient(service.getUrl()),
              new AddHasCdp().getAdditionalCommands(),
              service.getUrl());
      return new Chromium(service, new RemoteWebDriver(executor, options), downloads);
    } catch (RuntimeException failure) {
      service.stop();
      throw failure;
    }
  }

  private static ChromeOptions options(Path downloads) throws IOException, InterruptedException {
    ChromeOptions options = new ChromeOptions().setBinary(Tool.CHROMIUM.require());
    options.addArguments(
        "--headless",
        "--lang=en-US",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--force-prefers-reduced-motion",
        "--no-first-run",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + NodeCommand.LOOPBACK);
    if (System.getProperty("user.name").equals("root")) {
      // Chromium does not start as root with its sandbox.
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs",
        Map.of(
            "download.default_directory", downloads.toString(),
            "credentials_enable_service", false,
            "profile.password_manager_leak_detection", false));
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.WARNING);
    logs.enable(LogType.PERFORMANCE, Level.INFO);
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    options.setExperimentalOption("perfLoggingPrefs", Map.of("enablePage", false));
    return options;
  }

  RemoteWebDriver driver() {
    return driver;
  }

  /** The downloads that have ended. */
  List<Path> downloads() throws IOException {
    try (Stream<Path> files = Files.list(downloads)) {
      return files
          .filter(file -> !file.getFileName().toString().matches("\\..*|.*\\.crdownload"))
          .toList();
    }
  }

  /** Script errors, policy violations and failed requests, since the last call. */
  List<String> takeErrors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  /** The addresses that pages have asked for since the last call, but for those of inline data. */
  List<String> takeRequests() throws IOException {
    List<String> addresses = new ArrayList<>();
    for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
      JsonNode event = JSON.readTree(entry.getMessage()).path("message");
      if (event.path("method").asText().equals("Network.requestWillBeSent")) {
        addresses.add(event.at("/params/request/url").asText());
      }
    }
    addresses.removeIf(address -> address.matches("(?s)(data|blob):.*"));
    return addresses;
  }

  /** As if pasted into the focused element, so that an editor neither completes nor indents. */
  void insertText(String text) {
    devTools("Input.insertText", Map.of("text", text));
  }

  void resize(int width, int height) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Sets the system's color scheme, {@code light} or {@code dark}. */
  void prefer(String scheme) {
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** Waits until observers of sizes have run, and what they changed has been drawn. */
  void awaitFrames() {
    driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
  }

  byte[] screenshot() {
    return driver.getScreenshotAs(OutputType.BYTES);
  }

  private void devTools(String method, Map<String, Object> parameters) {
    Command command =
        new Command(
            driver.getSessionId(),
            "executeCdpCommand",
            Map.of("cmd", method, "params", parameters));
    try {
      Response response = driver.getCommandExecutor().execute(command);
      assertThat(response.getState()).as("%s: %s", method, response).isEqualTo("success");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      service.stop();
    }
  }
}
