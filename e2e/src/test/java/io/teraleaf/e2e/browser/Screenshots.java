package io.teraleaf.e2e.browser;

import io.teraleaf.e2e.node.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Pictures of pages, light and dark, wide and narrow, if {@code -Dscreenshots} names a folder. */
final class Screenshots {
  private static final String FOLDER = System.getProperty("screenshots", "");
  private static final Window WIDE = new Window("wide", 1360, 900);
  private static final Window NARROW = new Window("narrow", 390, 1400);

  private record Window(String name, int width, int height) {}

  private final Chromium browser;
  private final ConsoleTab tab;

  Screenshots(Chromium browser, ConsoleTab tab) {
    this.browser = browser;
    this.tab = tab;
    browser.resize(WIDE.width, WIDE.height);
  }

  static boolean areWanted() {
    return !FOLDER.isEmpty();
  }

  /** Writes {@code PAGE-SCHEME-WINDOW.png}, and leaves the window wide and light. */
  void take(String page) throws IOException {
    if (!areWanted()) {
      return;
    }
    browser.driver().executeScript("document.activeElement.blur()");
    Path folder = Files.createDirectories(Checkout.root().resolve(FOLDER));
    for (Window window : List.of(NARROW, WIDE)) {
      browser.resize(window.width, window.height);
      for (String scheme : List.of("dark", "light")) {
        browser.prefer(scheme);
        browser.awaitFrames();
        tab.see(".spinner", found -> found.isEmpty());
        browser.awaitFrames();
        Files.write(
            folder.resolve("%s-%s-%s.png".formatted(page, scheme, window.name)),
            browser.screenshot());
      }
    }
  }
}
