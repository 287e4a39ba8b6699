package io.teraleaf.mysql.handler;

import org.jspecify.annotations.Nullable;

/**
 * What replies tell the client about its session.
 *
 * @param backslashEscapes whether strings have them, which a client must know to quote its values
 * @param warnings how many the latest statement raised
 */
public record SessionStatus(
    @Nullable String database,
    boolean autocommit,
    boolean inTransaction,
    boolean backslashEscapes,
    long warnings) {
  public static final SessionStatus INITIAL = new SessionStatus(null, true, false, true, 0);
}
