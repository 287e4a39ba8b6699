package io.teraleaf.server.fuzz;

import io.teraleaf.execution.function.Functions;
import io.teraleaf.sql.parser.Keywords;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns noise into changes of whole tokens. A changed byte nearly always gives a syntax error; a
 * changed token often gives a strange statement that reaches the binder and the optimizer.
 */
final class TokenEdits {
  private static final Pattern TOKEN = Pattern.compile("\\s*+(?:'[^']*+'|[\\w.@]++|[<>=!|]++|\\S)");
  private static final List<String> KEYWORDS = Keywords.all().keySet().stream().sorted().toList();
  private static final List<String> FUNCTIONS = Functions.names();
  private static final List<String> OPERATORS =
      words("+ - * / % DIV = <=> < >= <> AND OR XOR LIKE REGEXP << & , -> ->>");
  private static final List<String> VALUES =
      words(
          """
          0 1 -1 65 256 65536 2147483647 2147483648 -2147483649 9223372036854775807 \
          -9223372036854775808 18446744073709551615 18446744073709551616 1e308 1e-999 1e999999999 \
          .5 0.0000000000000000000000000000000000001 NULL TRUE DEFAULT ? @v @@v * '' 'é' '%' '$[0]' \
          '$' '(' '0000-00-00' '9999-12-31' '838:59:59' x'' x'ff' b'1' _latin1'é' `` id n u d f s b \
          day at ts tm y e j bits t.id (1,2) (SELECT(1)) (SELECT(s)FROM(t)) COUNT(*) MAX(n) \
          SUM(d)OVER() RANK()OVER() RAND() VALUES(n) GROUPING(n)\
          """);

  private TokenEdits() {}

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }

  /** Each byte of the noise that is not zero makes a change, chosen by it and by its place. */
  static String apply(String sql, byte[] noise) {
    List<String> tokens =
        TOKEN
            .matcher(sql)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toCollection(ArrayList::new));
    int edits = 0;
    for (int at = 0; at < noise.length && edits < 3 && !tokens.isEmpty(); at++) {
      if (noise[at] != 0) {
        edit(tokens, new SplittableRandom(sql.hashCode() + 256L * at + noise[at]));
        edits++;
      }
    }
    return edits == 0 ? sql : String.join("", tokens);
  }

  private static void edit(List<String> tokens, SplittableRandom random) {
    int at = random.nextInt(tokens.size());
    List<String> stretch = tokens.subList(at, Math.min(tokens.size(), at + 1 + random.nextInt(4)));
    switch (random.nextInt(10)) {
      case 0 -> stretch.clear();
      case 1 -> tokens.addAll(at, List.copyOf(stretch));
      case 2 -> tokens.add(at, pick(KEYWORDS, random));
      default -> tokens.set(at, alike(tokens, at, random));
    }
  }

  private static String alike(List<String> tokens, int at, SplittableRandom random) {
    String token = tokens.get(at).strip();
    boolean isCalled = at + 1 < tokens.size() && tokens.get(at + 1).equals("(");
    if (isCalled && FUNCTIONS.contains(token)) {
      return pick(FUNCTIONS, random);
    }
    if (OPERATORS.contains(token)) {
      return pick(OPERATORS, random);
    }
    if (KEYWORDS.contains(token) || token.equals("(") || token.equals(")")) {
      return random.nextBoolean() ? tokens.get(at) : pick(KEYWORDS, random);
    }
    return random.nextInt(4) > 0
        ? pick(VALUES, random)
        : pick(FUNCTIONS, random)
            + "("
            + token
            + ("," + pick(VALUES, random)).repeat(random.nextInt(3))
            + ")";
  }

  private static String pick(List<String> choices, SplittableRandom random) {
    return " " + choices.get(random.nextInt(choices.size()));
  }
}
