package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.stream.Stream;

/** What a declared user may be granted. */
public enum Privilege {
  ALL(Level.TABLE),
  SELECT(Level.TABLE),
  INSERT(Level.TABLE),
  UPDATE(Level.TABLE),
  DELETE(Level.TABLE),
  CREATE(Level.TABLE),
  DROP(Level.TABLE),
  REFERENCES(Level.TABLE),
  INDEX(Level.TABLE),
  ALTER(Level.TABLE),
  @JsonProperty("CREATE VIEW")
  CREATE_VIEW(Level.TABLE),
  @JsonProperty("SHOW VIEW")
  SHOW_VIEW(Level.TABLE),
  TRIGGER(Level.TABLE),
  @JsonProperty("GRANT OPTION")
  GRANT_OPTION(Level.TABLE),
  @JsonProperty("CREATE TEMPORARY TABLES")
  CREATE_TEMPORARY_TABLES(Level.DATABASE),
  @JsonProperty("LOCK TABLES")
  LOCK_TABLES(Level.DATABASE),
  EXECUTE(Level.DATABASE),
  @JsonProperty("CREATE ROUTINE")
  CREATE_ROUTINE(Level.DATABASE),
  @JsonProperty("ALTER ROUTINE")
  ALTER_ROUTINE(Level.DATABASE),
  EVENT(Level.DATABASE),
  PROCESS(Level.GLOBAL),
  RELOAD(Level.GLOBAL),
  @JsonProperty("SHOW DATABASES")
  SHOW_DATABASES(Level.GLOBAL),
  @JsonProperty("CREATE USER")
  CREATE_USER(Level.GLOBAL),
  BACKUP_ADMIN(Level.GLOBAL),
  CLUSTER_ADMIN(Level.GLOBAL),
  CONNECTION_ADMIN(Level.GLOBAL);

  /** From the narrowest to the widest. */
  public enum Level {
    TABLE,
    DATABASE,
    GLOBAL
  }

  private final Level narrowest;

  Privilege(Level narrowest) {
    this.narrowest = narrowest;
  }

  /** The words for it in SQL. ALL stands for the others of the level, but for GRANT OPTION. */
  public Stream<String> namesAt(Level level) {
    if (this != ALL) {
      return Stream.of(name().endsWith("_ADMIN") ? name() : name().replace('_', ' '));
    }
    return Arrays.stream(values())
        .filter(each -> each != ALL && each != GRANT_OPTION && each.narrowest.compareTo(level) <= 0)
        .flatMap(each -> each.namesAt(level));
  }
}
