package io.teraleaf.mysql.handler;

import org.jspecify.annotations.Nullable;

/**
 * What replies tell the client about its session.
 *
 * @param warnings how many the latest statement raised
 */
public record SessionStatus(
    @Nullable String database, boolean autocommit, boolean inTransaction, long warnings) {
  public static final SessionStatus INITIAL = new SessionStatus(null, true, false, 0);
}
