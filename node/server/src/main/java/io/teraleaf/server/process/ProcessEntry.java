package io.teraleaf.server.process;

import org.jspecify.annotations.Nullable;

/**
 * What a connection is doing.
 *
 * @param host the client's address and port
 * @param command {@code Query}, {@code Execute}, {@code Sleep} or {@code Killed}
 * @param seconds since its statement began, or since its last one ended
 * @param state empty while it sleeps
 * @param info the text of its statement
 */
public record ProcessEntry(
    long id,
    String user,
    String host,
    @Nullable String database,
    String command,
    long seconds,
    String state,
    @Nullable String info) {}
