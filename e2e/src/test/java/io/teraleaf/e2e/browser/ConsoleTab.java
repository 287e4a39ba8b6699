package io.teraleaf.e2e.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.ListAssert;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.Keys;
import org.openqa.selenium.NoSuchSessionException;
import org.openqa.selenium.UnhandledAlertException;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;

/**
 * The console as a user works it. Every step waits for what it needs. Controls are pressed with the
 * keyboard, since a click can miss one that a refresh moves.
 */
final class ConsoleTab {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final String VISIBLE =
      """
      const visible = [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility());
      const textOf = e => (e.getAttribute('aria-label') && !e.innerText.trim()
          ? e.getAttribute('aria-label') : e.innerText).replace(/\\s+/g, ' ').trim();
      """;

  private final Chromium browser;

  ConsoleTab(Chromium browser, String origin) {
    this.browser = browser;
    browser.driver().get(origin);
  }

  static ConditionFactory patiently() {
    return await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(POLL_INTERVAL)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .ignoreExceptionsMatching(ConsoleTab::mayPass);
  }

  /** A page that is being drawn or loaded fails commands in many ways. */
  private static boolean mayPass(Throwable failure) {
    return failure instanceof WebDriverException
        && !(failure instanceof NoSuchSessionException)
        && !(failure instanceof UnhandledAlertException);
  }

  /** Fills in the form and sends it. */
  void offer(String user, String password) {
    type("[name=user]", user);
    type("[name=password]", password);
    press("button", "Sign in");
  }

  /** Signs out first, unless the tab is already this user's. */
  void signInAs(String user, String password) {
    see("[name=password], .account", found -> found.hasSize(1));
    if (texts(".account").stream().anyMatch(text -> text.startsWith(user))) {
      return;
    }
    signOut();
    offer(user, password);
    see(".account", user);
  }

  /** Ends at the form for signing in. */
  void signOut() {
    if (!texts(".account").isEmpty()) {
      // The form shows for a moment before the page loads anew.
      browser.driver().executeScript("window.outdated = true");
      press("button", "Sign out");
      patiently().until(() -> isTrue("!window.outdated && document.readyState === 'complete'"));
    }
    see("h1", "Sign in");
  }

  void open(String page) {
    press("nav a", page);
    see("nav [aria-current=page]", page);
  }

  /** Replaces the editor's text, and presses a button such as Run or Profile. */
  void submit(String button, String sql) {
    open("Query");
    see("[aria-busy=false] .ace_editor", found -> found.hasSize(1));
    editor("focus()");
    editor("selectAll()");
    browser.insertText(sql);
    patiently().untilAsserted(() -> assertThat(editor("getValue()")).isEqualTo(sql));
    press("[aria-label=Editor] button", button);
  }

  /** Calls a method of the editor, which draws only the lines in view. */
  Object editor(String call) {
    return browser
        .driver()
        .executeScript("return document.querySelector('.ace_editor').env.editor." + call);
  }

  /** Presses the first enabled match whose text or label has these words. */
  void press(String selector, String words) {
    patiently().untilAsserted(() -> control(selector, words).sendKeys(Keys.ENTER));
  }

  void type(String selector, String text) {
    patiently()
        .untilAsserted(() -> {
          WebElement field = control(selector, "");
          field.clear();
          field.sendKeys(text);
        });
  }

  /** Waits until one visible match has all of these pieces of text. */
  void see(String selector, String... pieces) {
    see(selector, found -> found.anySatisfy(text -> assertThat(text).contains(pieces)));
  }

  /** Waits until the texts of the visible matches, with single spaces, pass a check. */
  void see(String selector, Consumer<ListAssert<String>> check) {
    patiently()
        .untilAsserted(() ->
            check.accept(
                assertThat(texts(selector)).as(() -> selector + " on the page " + texts("body"))));
  }

  List<String> texts(String selector) {
    Object texts = browser.driver().executeScript(VISIBLE + "return visible.map(textOf)", selector);
    return ((List<?>) texts).stream().map(String.class::cast).toList();
  }

  boolean isTrue(String expression) {
    return (Boolean) browser.driver().executeScript("return " + expression);
  }

  private WebElement control(String selector, String words) {
    String search = "return visible.find(e => !e.disabled && textOf(e).includes(arguments[1]))";
    Object found = browser.driver().executeScript(VISIBLE + search, selector, words);
    assertThat(found)
        .as(() -> "%s with '%s' on the page %s".formatted(selector, words, texts("body")))
        .isNotNull();
    return (WebElement) found;
  }
}
