package io.teraleaf.execution.function.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.Collation;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LikePatternTest {
  static List<Collation> collations() {
    return List.of(Collation.UTF8MB4_BIN, Collation.UTF8MB4_0900_AI_CI);
  }

  @ParameterizedTest
  @MethodSource("collations")
  void agreesWithARegularExpression(Collation collation) {
    Random random = new Random(7);
    UnaryOperator<String> fold =
        text -> collation.isExact() ? text : text.toLowerCase(Locale.ROOT).replace('á', 'a');
    for (int i = 0; i < 20_000; i++) {
      String pattern = randomText(random, "aaAáb%%%_\\");
      String text = randomText(random, "aaaAább%_\\");
      assertThat(LikePattern.matches(pattern, text, collation))
          .as("%s LIKE %s", text, pattern)
          .isEqualTo(fold.apply(text).matches(regularExpression(fold.apply(pattern))));
    }
  }

  @Test
  void manyWildcardsDoNotBacktrackExponentially() {
    assertThat(LikePattern.matches("%a".repeat(200) + "b", "a".repeat(2000), Collation.DEFAULT))
        .isFalse();
  }

  private static String randomText(Random random, String alphabet) {
    return random
        .ints(random.nextInt(6), 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private static String regularExpression(String pattern) {
    return Pattern.compile("\\\\?(.)")
        .matcher(pattern)
        .results()
        .map(part ->
            switch (part.group()) {
              case "%" -> ".*";
              case "_" -> ".";
              default -> Pattern.quote(part.group(1));
            })
        .collect(Collectors.joining());
  }
}
