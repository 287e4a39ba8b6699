package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.parameter.Arguments;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Reads, by its tokens alone, a view or a routine whose body uses something that is not supported,
 * and what a dump says of an event.
 */
public final class UnparsedBodies {
  private static final Set<String> AFTER_CREATE =
      Set.of("OR", "ALGORITHM", "DEFINER", "SQL", "VIEW", "PROCEDURE", "FUNCTION");
  private static final Set<String> KINDS =
      Set.of("VIEW", "PROCEDURE", "FUNCTION", "EVENT", "TRIGGER");
  private static final Set<String> FIRST_OF_BODY =
      Set.of(
          "BEGIN", "RETURN", "SELECT", "WITH", "INSERT", "REPLACE", "UPDATE", "DELETE", "ALTER",
          "CREATE", "DROP", "CALL", "SHOW", "FLUSH");
  private static final Set<String> OTHER_ENDINGS = Set.of("IF", "LOOP", "WHILE", "REPEAT");
  private static final Set<String> AFTER_COLUMNS =
      Set.of(
          ")",
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "LIMIT",
          "UNION",
          "EXCEPT",
          "INTERSECT");

  private final Source source;
  private final List<Token> tokens = new ArrayList<>();

  private UnparsedBodies(Source source) {
    this.source = source;
    GrammarTokens all = new GrammarTokens(source.tokens());
    for (Token token = all.nextToken(); token.getType() != Token.EOF; token = all.nextToken()) {
      tokens.add(token);
    }
    while (word(tokens.size() - 1).equals(";")) {
      tokens.removeLast();
    }
  }

  /** The statement, if it is one of those and all but the body is in order. */
  static Optional<StatementNode> definition(Source source) {
    Tokenizer opening = source.tokens();
    opening.next();
    if (opening.isWord("DROP")) {
      opening.next();
      return opening.isWord("EVENT") || opening.isWord("TRIGGER")
          ? new UnparsedBodies(source).dropped()
          : Optional.empty();
    }
    if (!opening.isWord("CREATE")) {
      return Optional.empty();
    }
    opening.next();
    if (AFTER_CREATE.stream().noneMatch(opening::isWord)) {
      return Optional.empty();
    }
    UnparsedBodies statement = new UnparsedBodies(source);
    int kind = statement.find(0, KINDS::contains);
    return switch (statement.word(kind)) {
      case "VIEW" -> statement.view(kind);
      case "PROCEDURE", "FUNCTION" -> statement.routine(kind);
      case "EVENT" -> statement.event(kind);
      default -> Optional.empty();
    };
  }

  /** Dumps name the definer. An event without one is an application's, which relies on its runs. */
  private Optional<StatementNode> event(int kind) {
    int schedule = find(kind, "ON"::equals);
    int body = find(schedule, "DO"::equals) + 1;
    if (!word(1).equals("DEFINER")
        || !word(schedule + 1).equals("SCHEDULE")
        || find(0, ";"::equals) < body
        || !(isOneStatement(body, tokens.size()) || isBranchOrLoop(body))) {
      return Optional.empty();
    }
    return Optional.of(
        new StatementNode.WarnedNode(
            new StatementNode.SetNode(List.of()),
            List.of(
                "Event '%s' was left out and will never run, as there is no scheduler"
                    .formatted(SqlText.unquote(tokens.get(schedule - 1).getText())))));
  }

  /** Whether the rest is such as {@code IF ... END IF}, whose semicolons need no BEGIN. */
  private boolean isBranchOrLoop(int from) {
    return OTHER_ENDINGS.contains(word(from))
        && word(tokens.size() - 2).equals("END")
        && word(tokens.size() - 1).equals(word(from));
  }

  /** No event or trigger exists, so IF EXISTS leaves nothing to do. */
  private Optional<StatementNode> dropped() {
    boolean named = tokens.size() == 5 || (tokens.size() == 7 && word(5).equals("."));
    return named && word(2).equals("IF") && word(3).equals("EXISTS")
        ? Optional.of(new StatementNode.SetNode(List.of()))
        : Optional.empty();
  }

  /** The last word of each of a query's columns, unless one is a star. A dump names them all. */
  public static Optional<List<String>> headings(String query, SqlMode mode) {
    UnparsedBodies body = new UnparsedBodies(StatementParser.viewSource(query, mode));
    List<String> headings = new ArrayList<>();
    int start = 0;
    while (body.word(start).equals("(")) {
      start++;
    }
    int end = body.find(start, "SELECT"::equals);
    if (end == body.tokens.size()) {
      return Optional.empty();
    }
    do {
      end = body.find(end + 1, word -> word.equals(",") || AFTER_COLUMNS.contains(word));
      Token last = body.tokens.get(end - 1);
      if (last.getText().equals("*")) {
        return Optional.empty();
      }
      headings.add(last.getText().equals(")") ? "" : SqlText.unquote(last.getText()));
    } while (body.word(end).equals(","));
    return Optional.of(headings);
  }

  private Optional<StatementNode> view(int kind) {
    int from = find(kind, "AS"::equals) + 1;
    int to = tokens.size();
    if (word(to - 2).equals("CHECK") && word(to - 1).equals("OPTION")) {
      to -= word(to - 3).equals("WITH") ? 3 : 4;
    }
    return isOneStatement(from, to)
            && withBody(from, to, "SELECT 1") instanceof StatementNode.ViewNode head
        ? Optional.of(
            new StatementNode.ViewNode(
                head.view(),
                head.existing(),
                head.columnNames(),
                StoredText.ofQuery(source, tokens.subList(from, to)),
                head.algorithm(),
                head.definer(),
                head.security(),
                head.checkOption()))
        : Optional.empty();
  }

  private Optional<StatementNode> routine(int kind) {
    int first = find(kind, FIRST_OF_BODY::contains);
    int from = word(first - 1).equals(":") ? first - 2 : first;
    int to = tokens.size();
    return isOneStatement(from, to)
            && withBody(from, to, "RETURN 1") instanceof StatementNode.ProcedureNode head
        ? Optional.of(
            new StatementNode.ProcedureNode(
                head.procedure(),
                head.ifNotExists(),
                head.definer(),
                head.parameterText(),
                head.parameters(),
                head.returns(),
                head.traits(),
                StoredText.of(source, tokens.subList(from, to))))
        : Optional.empty();
  }

  /** Null if the statement is wrong with that body too. */
  private @Nullable StatementNode withBody(int from, int to, String body) {

    String text =
        StoredText.of(source, tokens.subList(0, from))
            + " "
            + body
            + " "
            + (to == tokens.size() ? "" : StoredText.of(source, tokens.subList(to, tokens.size())));
    try {
      return StatementParser.build(new Source(text, Arguments.NONE, source.mode()));
    } catch (SqlException _) {
      return null;
    }
  }

  /** A statement that follows the definition must not be taken for a part of its body. */
  private boolean isOneStatement(int from, int to) {
    int depth = 0;
    for (int at = from; at < to; at++) {
      String word = word(at);
      if (word.equals("BEGIN") || (word.equals("CASE") && !word(at - 1).equals("END"))) {
        depth++;
      } else if (word.equals("END") && !OTHER_ENDINGS.contains(word(at + 1))) {
        depth--;
      } else if (word.equals(";") && depth <= 0) {
        return false;
      }
    }
    return from < to && depth == 0;
  }

  /** The place of the first such word outside parentheses, or else the number of tokens. */
  private int find(int from, Predicate<String> wanted) {
    int depth = 0;
    for (int at = from; at < tokens.size(); at++) {
      String word = word(at);
      if (depth == 0 && wanted.test(word)) {
        return at;
      }
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
    }
    return tokens.size();
  }

  /** Empty beyond the text. A quoted word keeps its quotes. */
  private String word(int at) {
    return at < 0 || at >= tokens.size() ? "" : Source.upperCase(tokens.get(at));
  }
}
