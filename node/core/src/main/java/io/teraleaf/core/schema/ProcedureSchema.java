package io.teraleaf.core.schema;

import io.teraleaf.core.type.SqlType;
import java.util.List;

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
    String sqlMode,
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
