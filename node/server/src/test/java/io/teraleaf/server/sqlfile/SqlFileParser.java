package io.teraleaf.server.sqlfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the format that {@code src/test/resources/sql/README.md} describes. */
final class SqlFileParser {
  private static final Pattern HEX_BYTES = Pattern.compile("\\{((?:\\p{XDigit}{2})+)}");
  private static final String RESULTS = "----";
  private static final String BLOCKED = "blocked ";

  private final String name;
  private final List<String> lines;
  private int next;

  SqlFileParser(String name, List<String> lines) {
    this.name = name;
    this.lines = lines;
  }

  List<Step> parse() {
    List<Step> steps = new ArrayList<>();
    Predicate<Set<String>> applies = _ -> true;
    while (next < lines.size()) {
      String line = lines.get(next++).strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      List<String> words = List.of(line.split(" +", 4));
      switch (words.getFirst()) {
        case "onlyif" -> applies = applies.and(hasTag(words));
        case "skipif" -> applies = applies.and(hasTag(words).negate());
        default -> {
          steps.add(new Step(next, applies, readAction(line, words)));
          applies = _ -> true;
        }
      }
    }
    return steps;
  }

  private Predicate<Set<String>> hasTag(List<String> words) {
    String tag = words.getLast();
    if (words.size() != 2
        || Variant.ALL.stream().noneMatch(variant -> variant.tags().contains(tag))) {
      throw malformed("no variant has the tag '" + tag + "'");
    }
    return tags -> tags.contains(tag);
  }

  private Step.Action readAction(String line, List<String> words) {
    if (line.matches("file \\S+( unterminated)?")) {
      return new Step.DefineFile(words.get(1), readFile(words.size() == 2));
    }
    if (line.matches("connection \\S+( as \\S+)?")) {
      return new Step.UseConnection(words.get(1), words.size() > 2 ? words.get(3) : "root");
    }
    if (line.matches("await \\S+")) {
      return new Step.Await(words.get(1));
    }
    if (line.matches("disconnect \\S+")) {
      return new Step.Disconnect(words.get(1));
    }
    return line.startsWith(BLOCKED)
        ? new Step.Block(readCommand(line.substring(BLOCKED.length())))
        : readCommand(line);
  }

  private Step.Command readCommand(String line) {
    List<String> words = List.of(line.split(" +", 4));
    if (line.matches("statement error \\d+( .*)?")) {
      String text = words.size() > 3 ? words.get(3) : "";
      return new Step.Fail(readSql(), Integer.parseInt(words.get(2)), text);
    }
    if (line.matches("statement count \\d+")) {
      return new Step.Succeed(readSql(), OptionalLong.of(Long.parseLong(words.get(2))));
    }
    return switch (line) {
      case "statement ok" -> new Step.Succeed(readSql(), OptionalLong.empty());
      case "query" -> readSelect(Step.Check.IN_ORDER);
      case "query rowsort" -> readSelect(Step.Check.ANY_ORDER);
      case "query match" -> readSelect(Step.Check.PATTERNS);
      default -> throw malformed("unknown record '" + line + "'");
    };
  }

  private Step.Select readSelect(Step.Check check) {
    String sql = readSql();
    if (next == lines.size() || !lines.get(next++).equals(RESULTS)) {
      throw malformed("a query needs " + RESULTS + " before its rows");
    }
    List<String> expected = readUntil(String::isBlank);
    if (check == Step.Check.PATTERNS && expected.isEmpty()) {
      throw malformed("there is no pattern to match");
    }
    return new Step.Select(sql, check, expected);
  }

  private String readSql() {
    return String.join("\n", readUntil(line -> line.isBlank() || line.equals(RESULTS)));
  }

  private byte[] readFile(boolean terminated) {
    List<String> content = readUntil("end"::equals);
    if (next++ == lines.size()) {
      throw malformed("a file needs 'end' after its content");
    }
    String text = String.join("\n", content) + (terminated && !content.isEmpty() ? "\n" : "");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher hex = HEX_BYTES.matcher(text);
    int copied = 0;
    for (; hex.find(); copied = hex.end()) {
      bytes.writeBytes(text.substring(copied, hex.start()).getBytes(UTF_8));
      bytes.writeBytes(HexFormat.of().parseHex(hex.group(1)));
    }
    bytes.writeBytes(text.substring(copied).getBytes(UTF_8));
    return bytes.toByteArray();
  }

  private List<String> readUntil(Predicate<String> isEnd) {
    int first = next;
    while (next < lines.size() && !isEnd.test(lines.get(next))) {
      next++;
    }
    return lines.subList(first, next);
  }

  private IllegalArgumentException malformed(String problem) {
    return new IllegalArgumentException(name + ":" + next + ": " + problem);
  }
}
