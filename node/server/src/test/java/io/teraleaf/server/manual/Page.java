package io.teraleaf.server.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A Markdown page, and the examples on it. */
record Page(Path file, List<Example> examples, List<String> problems) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^( *)```(\\w*)\\n(.*?)^\\1```$");
  private static final Pattern STATEMENTS =
      Pattern.compile("(?s)(SELECT|WITH|INSERT|UPDATE|CREATE|ALTER|SHOW|SET|EXPLAIN) .*;\\s*");

  /**
   * @param line that of the first statement
   * @param output the text block right below, if there is one
   */
  record Example(int line, String sql, Optional<String> output) {}

  static Page read(Path file) throws IOException {
    String text = Files.readString(file);
    List<MatchResult> blocks = FENCED.matcher(text).results().toList();
    List<Example> examples = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (int at = 0; at < blocks.size(); at++) {
      MatchResult block = blocks.get(at);
      int line = (int) text.substring(0, block.start(3)).lines().count() + 1;
      String language = block.group(2);
      if (language.equals("sql")) {
        Optional<String> output =
            blocks.stream()
                .skip(at + 1L)
                .findFirst()
                .filter(next -> text.substring(block.end(), next.start()).isBlank())
                .filter(next -> next.group(2).matches("|text"))
                .map(Page::contentOf);
        examples.add(new Example(line, contentOf(block), output));
      } else if (language.matches("(?i)\\w*sql")
          || (language.isEmpty() && STATEMENTS.matcher(contentOf(block)).matches())) {
        problems.add("Line %d: mark the block as sql, or as text if it cannot run".formatted(line));
      }
    }
    return new Page(file, examples, problems);
  }

  private static String contentOf(MatchResult block) {
    return block.group(3).indent(-block.group(1).length());
  }

  /** Without the folder and the extension. */
  String name() {
    return file.getFileName().toString().replaceFirst("\\.md$", "");
  }
}
