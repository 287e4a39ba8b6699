package io.teraleaf.core.access;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** What an account may be granted. The catalog stores their positions, so new ones come last. */
public enum Privilege {
  SELECT(Level.Kind.TABLE, "To read rows"),
  INSERT(Level.Kind.TABLE, "To insert and load rows"),
  UPDATE(Level.Kind.TABLE, "To change rows"),
  DELETE(Level.Kind.TABLE, "To delete rows"),
  CREATE(Level.Kind.TABLE, "To create databases and tables"),
  DROP(Level.Kind.TABLE, "To drop databases, tables and views, and to truncate tables"),
  RELOAD(Level.Kind.GLOBAL, "To run FLUSH"),
  SHUTDOWN(Level.Kind.GLOBAL),
  PROCESS(Level.Kind.GLOBAL, "To see all connections, and the state of the cluster"),
  FILE(Level.Kind.GLOBAL),
  REFERENCES(Level.Kind.TABLE, "To make a foreign key to a table"),
  INDEX(Level.Kind.TABLE, "To create, alter, build and drop indexes"),
  ALTER(Level.Kind.TABLE, "To alter databases and tables"),
  SHOW_DATABASES(Level.Kind.GLOBAL, "To see the names of all databases"),
  SUPER(Level.Kind.GLOBAL, "To name any definer, and all that the _ADMIN privileges allow"),
  CREATE_TEMPORARY_TABLES(Level.Kind.DATABASE, "To create and use temporary tables"),
  LOCK_TABLES(Level.Kind.DATABASE, "To lock tables and rows that may be read"),
  EXECUTE(Level.Kind.PROCEDURE, "To call procedures"),
  REPLICATION_SLAVE(Level.Kind.GLOBAL),
  REPLICATION_CLIENT(Level.Kind.GLOBAL),
  CREATE_VIEW(Level.Kind.TABLE, "To create views"),
  SHOW_VIEW(Level.Kind.TABLE, "To see the definitions of views"),
  CREATE_ROUTINE(Level.Kind.DATABASE, "To create procedures"),
  ALTER_ROUTINE(Level.Kind.PROCEDURE, "To alter and drop procedures"),
  CREATE_USER(Level.Kind.GLOBAL, "To create, alter, rename, drop and see accounts"),
  EVENT(Level.Kind.DATABASE),
  TRIGGER(Level.Kind.TABLE),
  CREATE_TABLESPACE(Level.Kind.GLOBAL),
  CREATE_ROLE(Level.Kind.GLOBAL),
  DROP_ROLE(Level.Kind.GLOBAL),
  GRANT_OPTION(Level.Kind.TABLE, "To grant and revoke the privileges that one holds"),
  BACKUP_ADMIN(Level.Kind.GLOBAL, "To make, list, restore and drop backups of any database"),
  CLUSTER_ADMIN(Level.Kind.GLOBAL, "To move partitions, and to drain, remove and resume nodes"),
  CONNECTION_ADMIN(Level.Kind.GLOBAL, "To kill the connections of other users"),
  SYSTEM_VARIABLES_ADMIN(Level.Kind.GLOBAL, "To set global variables");

  private final Level.Kind narrowest;
  private final String purpose;

  Privilege(Level.Kind narrowest, String purpose) {
    this.narrowest = narrowest;
    this.purpose = purpose;
  }

  /** One that scripts written for MySQL grant, for a feature that does not exist here. */
  Privilege(Level.Kind narrowest) {
    this(narrowest, "No statement needs it");
  }

  /** By its words, in capitals. */
  public static Optional<Privilege> named(String name) {
    return Arrays.stream(values()).filter(each -> each.sqlName().equals(name)).findAny();
  }

  /** What ALL stands for, which leaves out the grant option. */
  public static Set<Privilege> allAt(Level.Kind kind) {
    Set<Privilege> all = EnumSet.complementOf(EnumSet.of(GRANT_OPTION));
    all.removeIf(privilege -> !privilege.appliesTo(kind));
    return all;
  }

  public boolean appliesTo(Level.Kind kind) {
    return this == GRANT_OPTION
        || kind == narrowest
        || kind == Level.Kind.GLOBAL
        || (kind == Level.Kind.DATABASE && narrowest != Level.Kind.GLOBAL);
  }

  /** Whether it is one of the parts of SUPER. */
  public boolean isAdministrative() {
    return name().endsWith("_ADMIN");
  }

  public String sqlName() {
    return isAdministrative() ? name() : name().replace('_', ' ');
  }

  public String purpose() {
    return purpose;
  }
}
