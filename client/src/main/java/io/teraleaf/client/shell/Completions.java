package io.teraleaf.client.shell;

import io.teraleaf.client.display.Harmless;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;

/** What may stand at the cursor, judged by the word before it and the tables in the statement. */
final class Completions {
  private static final Set<String> BEFORE_DATABASE = Set.of("USE", "DATABASE", "SCHEMA");
  private static final Set<String> BEFORE_TABLE =
      Set.of("FROM", "JOIN", "INTO", "UPDATE", "TABLE", "DESCRIBE", "TRUNCATE", "REFERENCES");
  private static final Pattern TABLE_USE =
      Pattern.compile(
          "(?i)(?:\\b(?:%2$s)\\s|,)(?=\\s*+(?:(%1$s)\\.)?(%1$s)(?:\\s++(?:AS\\s++)?(%1$s))?)"
              .formatted(TypedWord.NAME, String.join("|", BEFORE_TABLE)));

  /** Something that may be a table. */
  private record Use(String database, String table, String alias) {}

  private final Vocabulary vocabulary;
  private final String database;
  private final TypedWord typed;
  private final Map<String, Candidate> found = new LinkedHashMap<>();

  private Completions(Vocabulary vocabulary, String database, TypedWord typed) {
    this.vocabulary = vocabulary;
    this.database = database;
    this.typed = typed;
  }

  /** The database is empty if none is in use. */
  static List<Candidate> of(Vocabulary vocabulary, String database, TypedWord typed) {
    Completions completions = new Completions(vocabulary, database, typed);
    completions.gather();
    return List.copyOf(completions.found.values());
  }

  private void gather() {
    List<String> qualifiers = typed.qualifiers();
    if (qualifiers.size() > 1) {
      addColumns(new Use(qualifiers.getFirst(), qualifiers.getLast(), ""));
    } else if (qualifiers.size() == 1) {
      String owner = qualifiers.getFirst();
      if (!BEFORE_TABLE.contains(typed.previous())) {
        addColumns(new Use(database, owner, ""));
        uses().stream()
            .filter(use -> use.alias.equals(owner) || use.table.equals(owner))
            .forEach(this::addColumns);
      }
      if (vocabulary.databases().contains(owner)) {
        addNames(vocabulary.tables(owner));
      }
    } else if (BEFORE_DATABASE.contains(typed.previous())) {
      addNames(vocabulary.databases());
    } else if (BEFORE_TABLE.contains(typed.previous())) {
      addNames(vocabulary.tables(database));
      addNames(vocabulary.databases());
    } else {
      gatherAnywhere();
    }
  }

  private void gatherAnywhere() {
    if (!typed.previous().isEmpty() && !typed.previous().equals(";")) {
      List<Use> uses = uses();
      uses.forEach(this::addColumns);
      if (uses.isEmpty()) {
        addNames(vocabulary.columns(database, _ -> true));
      }
      addNames(vocabulary.tables(database));
      vocabulary.functions().forEach(function -> addWord(function + "(", false));
    }
    vocabulary.keywords().forEach(keyword -> addWord(keyword, true));
  }

  private List<Use> uses() {
    return TABLE_USE
        .matcher(typed.line())
        .results()
        .map(use ->
            new Use(
                use.group(1) == null ? database : TypedWord.unquoted(use.group(1)),
                TypedWord.unquoted(use.group(2)),
                use.group(3) == null ? "" : TypedWord.unquoted(use.group(3))))
        .filter(
            use -> use.database.equals(database) || vocabulary.databases().contains(use.database))
        .filter(use -> vocabulary.tables(use.database).contains(use.table))
        .toList();
  }

  private void addColumns(Use use) {
    addNames(vocabulary.columns(use.database, use.table::equals));
  }

  private void addNames(List<String> names) {
    for (String name : names) {
      if (fits(name) && Harmless.line(name).equals(name)) {
        found.put(name, new Candidate(name));
        if (vocabulary.isReserved(name)) {
          typed.markReserved(name);
        }
      }
    }
  }

  /** A keyword or a function, in the case that is being typed. */
  private void addWord(String word, boolean thenSpace) {
    if (fits(word) && !typed.isQuoted()) {
      boolean lower = typed.word().chars().anyMatch(Character::isLowerCase);
      String spelled = Harmless.line(lower ? word.toLowerCase(Locale.ROOT) : word);
      found.putIfAbsent(
          spelled, new Candidate(spelled, spelled, null, null, null, null, thenSpace));
    }
  }

  private boolean fits(String word) {
    return word.regionMatches(true, 0, typed.word(), 0, typed.word().length());
  }
}
