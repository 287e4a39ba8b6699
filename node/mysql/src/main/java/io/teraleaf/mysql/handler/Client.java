package io.teraleaf.mysql.handler;

/**
 * Who is at the other end of a connection.
 *
 * @param countsFoundRows whether it wants matched rows counted, and not changed ones
 * @param disconnect ends the connection, and with it the session; for any thread
 */
public record Client(
    long connectionId,
    String user,
    String host,
    int port,
    boolean countsFoundRows,
    Runnable disconnect) {}
