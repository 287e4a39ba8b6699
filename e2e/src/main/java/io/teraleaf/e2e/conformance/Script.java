package io.teraleaf.e2e.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The records of one file that apply to MySQL. */
final class Script {
  private static final String ENGINE = "mysql";

  private final Path file;
  private final List<String> lines;
  private final List<Check> checks = new ArrayList<>();
  private int position;

  private Script(Path file) throws IOException {
    this.file = file;
    lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
  }

  static List<Check> read(Path file) throws IOException {
    Script script = new Script(file);
    script.readRecords();
    return script.checks;
  }

  private void readRecords() throws IOException {
    boolean applies = true;
    while (position < lines.size()) {
      List<String> words = words(lines.get(position++));
      if (words.isEmpty()) {
        continue;
      }
      int line = position;
      switch (words.getFirst()) {
        case "skipif", "onlyif" -> {
          boolean named = word(words, 1, "").equalsIgnoreCase(ENGINE);
          applies &= named == words.getFirst().equals("onlyif");
          continue;
        }
        case "halt" -> {
          if (applies) {
            return;
          }
        }
        // An expected result shows by its form whether it is a hash.
        case "hash-threshold" -> {}
        case "statement", "query" -> {
          List<String> body = body();
          if (applies) {
            checks.add(
                words.getFirst().equals("query")
                    ? query(line, words, body)
                    : command(line, words, body));
          }
        }
        default -> throw malformed(line, "no record starts with '" + words.getFirst() + "'");
      }
      applies = true;
    }
  }

  private List<String> body() {
    int first = position;
    while (position < lines.size() && !lines.get(position).isEmpty()) {
      position++;
    }
    return lines.subList(first, position);
  }

  private Check command(int line, List<String> words, List<String> body) throws IOException {
    String outcome = word(words, 1, "");
    if (!outcome.equals("ok") && !outcome.equals("error")) {
      throw malformed(line, "'statement' takes 'ok' or 'error'");
    }
    return new Check.Command(line, sql(body), outcome.equals("error"));
  }

  private Check query(int line, List<String> words, List<String> body) throws IOException {
    String types = word(words, 1, "");
    String order = word(words, 2, "nosort");
    if (!types.matches("[IRT]+") || !order.matches("(no|row|value)sort")) {
      throw malformed(line, "'query' takes letters of IRT, then nosort, rowsort or valuesort");
    }
    int divider = body.indexOf("----");
    return new Check.Query(
        line,
        sql(divider < 0 ? body : body.subList(0, divider)),
        types,
        Check.Order.valueOf(order.toUpperCase(Locale.ROOT)),
        word(words, 3, ""),
        divider < 0 ? null : body.subList(divider + 1, body.size()));
  }

  private static String sql(List<String> lines) {
    return lines.stream().filter(line -> !line.startsWith("#")).collect(Collectors.joining("\n"));
  }

  private static List<String> words(String line) {
    return Arrays.stream(line.split("\\s+", -1))
        .filter(word -> !word.isEmpty())
        .takeWhile(word -> !word.startsWith("#"))
        .toList();
  }

  private static String word(List<String> words, int index, String fallback) {
    return index < words.size() ? words.get(index) : fallback;
  }

  private IOException malformed(int line, String reason) {
    return new IOException(file + ":" + line + ": " + reason);
  }
}
