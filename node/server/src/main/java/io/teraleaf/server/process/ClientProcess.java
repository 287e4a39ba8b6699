package io.teraleaf.server.process;

/** A session as other sessions see it. Any thread may call it, and no call blocks. */
public interface ClientProcess {
  ProcessEntry describe();

  /** Stops the running statement, if there is one. */
  void killQuery();

  /** Ends the connection, which stops its statement and rolls its transaction back. */
  void killConnection();
}
