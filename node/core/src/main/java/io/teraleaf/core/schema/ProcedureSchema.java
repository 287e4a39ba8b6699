package io.teraleaf.core.schema;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stored procedure or function. Its name is matched without regard to case.
 *
 * @param parameterText what stood between the parentheses
 * @param returns null for a procedure
 * @param sqlMode that of the connection which made it, under which it runs
 */
public record ProcedureSchema(
    String database,
    String name,
    String parameterText,
    List<Parameter> parameters,
    @Nullable SqlType returns,
    String body,
    Account definer,
    SqlMode sqlMode,
    Traits traits,
    long createdMicros,
    long alteredMicros) {
  private static final String FUNCTION_MARK = "\0";

  public record Parameter(Mode mode, String name, SqlType type) {}

  public enum Mode {
    IN,
    OUT,
    INOUT
  }

  /** What MySQL calls characteristics. */
  public record Traits(
      boolean deterministic, DataAccess access, Security security, String comment) {
    public static final Traits DEFAULT =
        new Traits(false, DataAccess.CONTAINS_SQL, Security.DEFINER, "");
  }

  /** The traits that a statement names; the others are null. */
  public record NamedTraits(
      @Nullable Boolean deterministic,
      @Nullable DataAccess access,
      @Nullable Security security,
      @Nullable String comment) {
    public Traits over(Traits others) {
      return new Traits(
          Objects.requireNonNullElse(deterministic, others.deterministic),
          Objects.requireNonNullElse(access, others.access),
          Objects.requireNonNullElse(security, others.security),
          Objects.requireNonNullElse(comment, others.comment));
    }
  }

  /** Only shown, as in MySQL. */
  public enum DataAccess {
    CONTAINS_SQL,
    NO_SQL,
    READS_SQL_DATA,
    MODIFIES_SQL_DATA;

    public String words() {
      return name().replace('_', ' ');
    }
  }

  public ProcedureSchema createdAt(long nowMicros) {
    return new ProcedureSchema(
        database,
        name,
        parameterText,
        parameters,
        returns,
        body,
        definer,
        sqlMode,
        traits,
        nowMicros,
        nowMicros);
  }

  /** What a routine is filed under. No statement can spell that of a function. */
  public static String filingName(String name, boolean function) {
    return function ? name + FUNCTION_MARK : name;
  }

  public static boolean namesFunction(String filingName) {
    return filingName.endsWith(FUNCTION_MARK);
  }

  public String filingName() {
    return filingName(name, returns != null);
  }

  /** PROCEDURE or FUNCTION. */
  public String kind() {
    return returns == null ? "PROCEDURE" : "FUNCTION";
  }

  public static SqlException missing(String database, String filingName) {
    return new SqlException(
        ErrorCode.UNKNOWN_PROCEDURE,
        "%s %s.%s does not exist"
            .formatted(
                namesFunction(filingName) ? "FUNCTION" : "PROCEDURE",
                database,
                filingName.replace(FUNCTION_MARK, "")));
  }

  public ProcedureSchema altered(Traits changed, long nowMicros) {
    return new ProcedureSchema(
        database,
        name,
        parameterText,
        parameters,
        returns,
        body,
        definer,
        sqlMode,
        changed,
        createdMicros,
        nowMicros);
  }

  ProcedureSchema withDatabase(String other) {
    return new ProcedureSchema(
        other,
        name,
        parameterText,
        parameters,
        returns,
        body,
        definer,
        sqlMode,
        traits,
        createdMicros,
        alteredMicros);
  }
}
