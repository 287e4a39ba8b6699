package io.teraleaf.mysql.handler;

import io.teraleaf.core.type.CharacterSet;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Who is at the other end of a connection.
 *
 * @param accountId as {@link Backend#authenticate} gave it
 * @param tls null if the connection is not encrypted
 * @param countsFoundRows whether it wants matched rows counted, and not changed ones
 * @param disconnect ends the connection, and with it the session; for any thread
 */
public record Client(
    long connectionId,
    String user,
    long accountId,
    String host,
    int port,
    @Nullable SSLSession tls,
    boolean countsFoundRows,
    CharacterSet characterSet,
    Runnable disconnect) {}
