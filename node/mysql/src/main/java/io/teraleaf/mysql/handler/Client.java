package io.teraleaf.mysql.handler;

/** Who is at the other end of a connection. */
public record Client(long connectionId, String user, String host) {}
