package io.teraleaf.operator.database;

import io.teraleaf.operator.model.PasswordHashes;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An account that the operator manages.
 *
 * @param password empty if the reader may not see it
 * @param grants the names of privileges, by their level as {@link Sql} spells it
 */
public record ListedAccount(
    Optional<PasswordHashes> password,
    boolean requiresTls,
    boolean locked,
    Map<String, Set<String>> grants) {}
