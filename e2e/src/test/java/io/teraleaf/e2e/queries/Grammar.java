package io.teraleaf.e2e.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.e2e.harness.Dice;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rules that make SQL text. A line {@code NAME: form ; form} adds forms to a rule. In a form,
 * {@code {NAME}} is a symbol for the caller to expand, which may have words after it, and {@code
 * {a|b}} is a choice of texts.
 */
final class Grammar {
  private static final Pattern HOLE = Pattern.compile("\\{([A-Z_ ]+|[^{}|]*\\|[^{}]*)}");

  private final Map<String, List<String>> formsByRule = new HashMap<>();

  Grammar(String resource) {
    try (InputStream text = Grammar.class.getResourceAsStream(resource)) {
      new String(text.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(": ", 2))
          .forEach(rule ->
              formsByRule
                  .computeIfAbsent(rule[0], _ -> new ArrayList<>())
                  .addAll(List.of(rule[1].split(" ; ", -1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean has(String rule) {
    return formsByRule.containsKey(rule);
  }

  List<String> forms(String rule) {
    return Objects.requireNonNull(formsByRule.get(rule), rule);
  }

  /** For a rule whose symbols all have rules. */
  String expand(String rule, Dice dice) {
    return fill(dice.of(forms(rule)), dice, symbol -> expand(symbol, dice));
  }

  static String fill(String form, Dice dice, UnaryOperator<String> expansion) {
    return HOLE.matcher(form)
        .replaceAll(hole -> {
          String inside = hole.group(1);
          return Matcher.quoteReplacement(
              inside.contains("|") ? dice.word(inside.split("\\|", -1)) : expansion.apply(inside));
        });
  }
}
