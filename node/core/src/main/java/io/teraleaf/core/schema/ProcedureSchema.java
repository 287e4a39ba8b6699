package io.teraleaf.core.schema;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stored procedure. Its name is matched without regard to case.
 *
 * @param parameterText what stood between the parentheses
 * @param sqlMode that of the connection which made it, under which it runs
 */
public record ProcedureSchema(
    String database,
    String name,
    String parameterText,
    List<Parameter> parameters,
    String body,
    Account definer,
    SqlMode sqlMode,
    Traits traits,
    long createdMicros,
    long alteredMicros) {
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
        body,
        definer,
        sqlMode,
        traits,
        nowMicros,
        nowMicros);
  }

  public static SqlException missing(String database, String name) {
    return new SqlException(
        ErrorCode.UNKNOWN_PROCEDURE, "PROCEDURE " + database + "." + name + " does not exist");
  }

  public ProcedureSchema altered(Traits changed, long nowMicros) {
    return new ProcedureSchema(
        database,
        name,
        parameterText,
        parameters,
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
        body,
        definer,
        sqlMode,
        traits,
        createdMicros,
        alteredMicros);
  }
}
