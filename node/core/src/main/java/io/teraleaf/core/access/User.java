package io.teraleaf.core.access;

import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.ViewSchema;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;

/**
 * An account with all that is known of it.
 *
 * @param id stays through a rename, and is never used again
 */
public record User(long id, Account account, Settings settings, Grants grants) {
  /** What ALTER USER changes. */
  public record Settings(Password password, boolean locked, boolean requiresTls, String comment) {
    public static final Settings DEFAULT = new Settings(Password.EMPTY, false, false, "");
  }

  /** Not stored, and never changed. Each aggregator is told its password as it starts. */
  public static final User ROOT =
      new User(
          0,
          new Account("root", "%"),
          Settings.DEFAULT,
          Grants.NONE.with(Level.GLOBAL, EnumSet.allOf(Privilege.class)));

  public boolean isRoot() {
    return id == ROOT.id;
  }

  public boolean has(Need need) {
    return isRoot() || !Collections.disjoint(grants.on(need.subject()), need.anyOf());
  }

  public void require(Need need) {
    if (!has(need)) {
      throw need.deniedTo(account);
    }
  }

  /** Fails unless something may be done with the database, or with anything in it. */
  public void requireDatabase(String database) {
    if (!grants.reach(Level.ofDatabase(database))) {
      throw Need.databaseDenied(account, database);
    }
  }

  public boolean seesAllAccounts() {
    return has(Need.global(Privilege.CREATE_USER, Privilege.SELECT));
  }

  public boolean seesDatabase(String database) {
    return grants.reach(Level.ofDatabase(database)) || has(Need.global(Privilege.SHOW_DATABASES));
  }

  public boolean seesCluster() {
    return has(Need.global(Privilege.PROCESS, Privilege.CLUSTER_ADMIN));
  }

  public boolean sees(ProcedureSchema procedure) {
    return seesBodyOf(procedure)
        || has(
            new Need(
                List.of(Privilege.EXECUTE, Privilege.ALTER_ROUTINE, Privilege.CREATE_ROUTINE),
                Level.ofProcedure(procedure.database(), procedure.filingName())));
  }

  public boolean seesBodyOf(ProcedureSchema procedure) {
    return procedure.definer().equals(account) || has(Need.global(Privilege.SELECT));
  }

  public boolean seesQueryOf(ViewSchema view) {
    return view.definer().equals(account)
        || grants
            .on(Level.ofTable(view.database(), view.name()))
            .containsAll(List.of(Privilege.SELECT, Privilege.SHOW_VIEW));
  }

  public User withAccount(Account other) {
    return new User(id, other, settings, grants);
  }

  public User withSettings(Settings other) {
    return new User(id, account, other, grants);
  }

  public User withGrants(Grants other) {
    return new User(id, account, settings, other);
  }
}
