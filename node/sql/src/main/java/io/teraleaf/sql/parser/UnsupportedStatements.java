package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.antlr.v4.runtime.Token;

/** Knows, by their first words, the statements of MySQL that the grammar lacks. */
final class UnsupportedStatements {
  /** A bar separates choices for one word. */
  private static final List<String> OPENINGS =
      List.of(
          "HANDLER|FLUSH|RESET|HELP",
          "XA|SHUTDOWN|RESTART|INSTALL|UNINSTALL|PURGE",
          "ALTER EVENT|INSTANCE|TABLESPACE",
          "LOCK|UNLOCK INSTANCE",
          "CHECK|CHECKSUM|REPAIR|IMPORT TABLE|TABLES",
          "CREATE|DROP ROLE|TRIGGER|EVENT|TABLESPACE|SERVER|SEQUENCE",
          "CREATE GLOBAL TEMPORARY",
          "CREATE ROWSTORE GLOBAL",
          "CREATE SPATIAL INDEX",
          "CREATE OR REPLACE DATABASE|PROCEDURE|FUNCTION|TRIGGER",
          "LOAD XML",
          "COMMIT|ROLLBACK AND|NO|RELEASE",
          "COMMIT|ROLLBACK WORK AND|NO|RELEASE",
          "START|STOP|CHANGE REPLICA|REPLICATION|SLAVE|MASTER",
          "SET ROLE|PERSIST|PERSIST_ONLY",
          "SET DEFAULT ROLE",
          "SHOW ENGINE|PROFILES",
          "SHOW COUNT|EXTENDED|REPLICAS|BINLOG|BINARY",
          "SHOW OPEN TABLES",
          "SHOW MASTER|SLAVE|REPLICA STATUS",
          "SHOW CREATE TRIGGER|EVENT",
          "SHOW PLANCACHE|PIPELINES",
          "EXPLAIN JSON");

  private static final List<String> BEFORE_STEP =
      List.of("BEGIN", "THEN", "ELSE", "DO", "LOOP", "REPEAT");

  private UnsupportedStatements() {}

  /** Fails with "not supported" if the text opens as one of them. */
  static void refuse(Source source) {
    refuse(source.tokens());
  }

  /** The same for the statement of a procedure's body at which a parse has failed. */
  static void refuseStep(Source source, Token offending) {
    Tokenizer opening = source.tokens();
    Tokenizer tokens = source.tokens();
    boolean inProcedure = false;
    while (tokens.next() != TokenKind.END && tokens.start() < offending.getStartIndex()) {
      inProcedure |=
          tokens.isWord("PROCEDURE") || tokens.isWord("FUNCTION") || tokens.isWord("BEGIN");
      if (inProcedure && (tokens.isSymbol(';') || BEFORE_STEP.stream().anyMatch(tokens::isWord))) {
        opening = tokens.copy();
      }
    }
    refuse(opening);
  }

  private static void refuse(Tokenizer before) {
    for (String opening : OPENINGS) {
      match(opening, before.copy())
          .ifPresent(words -> {
            throw SqlException.notSupported(words);
          });
    }
  }

  private static Optional<String> match(String opening, Tokenizer tokens) {
    StringJoiner words = new StringJoiner(" ");
    for (String choices : opening.split(" ", -1)) {
      tokens.next();
      if (Arrays.stream(choices.split("\\|", -1)).noneMatch(tokens::isWord)) {
        return Optional.empty();
      }
      words.add(tokens.text().toUpperCase(Locale.ROOT));
    }
    return Optional.of(words.toString());
  }
}
