package io.teraleaf.server.console;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the part of a statement that an error is about. The parser tells where a syntax error is.
 * Plans keep no positions, so an error about a name is put at the first mention that fits it.
 */
final class ErrorPlaces {
  record Span(int start, int length) {}

  /**
   * A name with its qualifiers, as the statement has it.
   *
   * @param clause as error messages call the one that it is in
   */
  private record Mention(String name, Span span, String clause, boolean called, boolean alias) {}

  private static final String TABLES = "from clause";
  private static final String FIELDS = "field list";

  private static final Map<String, String> CLAUSES =
      Map.ofEntries(
          Map.entry("SELECT", FIELDS),
          Map.entry("SET", FIELDS),
          Map.entry("FROM", TABLES),
          Map.entry("JOIN", TABLES),
          Map.entry("INTO", TABLES),
          Map.entry("UPDATE", TABLES),
          Map.entry("TABLE", TABLES),
          Map.entry("ON", "on clause"),
          Map.entry("WHERE", "where clause"),
          Map.entry("GROUP", "group statement"),
          Map.entry("HAVING", "having clause"),
          Map.entry("ORDER", "order clause"));

  private static final Pattern UNKNOWN_COLUMN = Pattern.compile("Unknown column '(.+)' in '(.+)'");
  private static final Pattern AMBIGUOUS = Pattern.compile("Column '(.+)' in (.+) is ambiguous");
  private static final Pattern QUOTED = Pattern.compile("[^']*'([^']+)'.*");
  private static final Pattern DENIED_TABLE = Pattern.compile(".* for table '(.+)'");
  private static final Pattern ROUTINE = Pattern.compile("[A-Z]+ (.+) does not exist");

  private final String message;
  private final String statement;
  private final SqlMode mode;

  private ErrorPlaces(String message, String statement, SqlMode mode) {
    this.message = message;
    this.statement = statement;
    this.mode = mode;
  }

  static Optional<Span> find(SqlException failure, String statement, SqlMode mode) {
    ErrorPlaces places = new ErrorPlaces(failure.getMessage(), statement, mode);
    OptionalInt position = failure.positionIn(statement);
    if (position.isPresent()) {
      return Optional.of(places.tokenAt(position.getAsInt()));
    }
    try {
      return switch (failure.code()) {
        case UNKNOWN_COLUMN -> places.column(UNKNOWN_COLUMN);
        case AMBIGUOUS_COLUMN -> places.column(AMBIGUOUS);
        case NO_SUCH_TABLE, UNKNOWN_TABLE, UNKNOWN_TABLE_IN_SCOPE -> places.object(QUOTED);
        case UNKNOWN_DATABASE -> places.database();
        case TABLE_ACCESS_DENIED -> places.object(DENIED_TABLE);
        case UNKNOWN_PROCEDURE -> places.object(ROUTINE);
        case UNKNOWN_FUNCTION -> places.function(ROUTINE);
        case WRONG_ARGUMENT_COUNT -> places.function(QUOTED);
        default -> Optional.empty();
      };
    } catch (SqlException _) {
      // The statement cannot be read to its end.
      return Optional.empty();
    }
  }

  private Span tokenAt(int position) {
    try {
      Tokenizer tokens = new Tokenizer(statement.substring(position), mode);
      return new Span(position, tokens.next() == TokenKind.END ? 0 : tokens.end());
    } catch (SqlException _) {
      return new Span(position, Math.min(1, statement.length() - position));
    }
  }

  private Optional<Span> column(Pattern form) {
    return matched(form)
        .flatMap(parts ->
            first(
                mention -> !mention.called() && mention.name().equalsIgnoreCase(parts.group(1)),
                parts.group(2)));
  }

  /** A message may add the current database to a name, or leave the database out. */
  private Optional<Span> object(Pattern form) {
    return matched(form)
        .map(parts -> parts.group(1))
        .flatMap(name ->
            first(mention -> endsIn(name, mention.name()) || endsIn(mention.name(), name), TABLES));
  }

  private Optional<Span> database() {
    return matched(QUOTED)
        .flatMap(parts ->
            first(mention -> (mention.name() + ".").startsWith(parts.group(1) + "."), TABLES));
  }

  private Optional<Span> function(Pattern form) {
    return matched(form)
        .flatMap(parts ->
            first(mention -> mention.called() && endsIn(parts.group(1), mention.name()), ""));
  }

  private static boolean endsIn(String qualified, String name) {
    return ("." + qualified).toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT));
  }

  private Optional<Matcher> matched(Pattern form) {
    return Optional.of(form.matcher(message)).filter(Matcher::matches);
  }

  /** The first that fits in the clause, or else anywhere. */
  private Optional<Span> first(Predicate<Mention> fits, String clause) {
    List<Mention> found = mentions(fits.and(mention -> !mention.alias()));
    return found.stream()
        .filter(mention -> mention.clause().equals(clause))
        .findFirst()
        .or(() -> found.stream().findFirst())
        .map(Mention::span);
  }

  private List<Mention> mentions(Predicate<Mention> wanted) {
    List<Mention> mentions = new ArrayList<>();
    Deque<String> outerClauses = new ArrayDeque<>();
    String clause = "";
    boolean afterAs = false;
    Tokenizer tokens = new Tokenizer(statement, mode);
    tokens.next();
    while (tokens.kind() != TokenKind.END) {
      if (tokens.isSymbol('(')) {
        outerClauses.push(clause);
      } else if (tokens.isSymbol(')') && !outerClauses.isEmpty()) {
        clause = outerClauses.pop();
      } else if (tokens.kind() == TokenKind.WORD) {
        clause = CLAUSES.getOrDefault(tokens.text().toUpperCase(Locale.ROOT), clause);
      }
      boolean alias = afterAs;
      afterAs = tokens.isWord("AS");
      if (isName(tokens)) {
        Mention mention = readMention(tokens, clause, alias);
        if (wanted.test(mention)) {
          mentions.add(mention);
        }
      } else {
        tokens.next();
      }
    }
    return mentions;
  }

  /** Leaves the cursor on the token after the name. */
  private static Mention readMention(Tokenizer tokens, String clause, boolean alias) {
    int start = tokens.start();
    int end = start;
    List<String> parts = new ArrayList<>();
    while (isName(tokens)) {
      parts.add(tokens.kind() == TokenKind.QUOTED_NAME ? tokens.quotedName() : tokens.text());
      end = tokens.end();
      tokens.next();
      if (!tokens.isSymbol('.')) {
        break;
      }
      tokens.next();
    }
    return new Mention(
        String.join(".", parts), new Span(start, end - start), clause, tokens.isSymbol('('), alias);
  }

  private static boolean isName(Tokenizer tokens) {
    return switch (tokens.kind()) {
      case WORD, NAME, QUOTED_NAME -> true;
      default -> false;
    };
  }
}
