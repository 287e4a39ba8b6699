package io.teraleaf.mysql.handler;

import java.io.InputStream;

/** The client's files, for LOAD DATA LOCAL. */
public interface LocalFiles {
  /**
   * Asks the client for a file, at most once in a statement. The stream is valid until the
   * statement ends, and whatever is then unread is discarded. It ends only where the file does: a
   * lost connection is a {@link SqlException}.
   */
  InputStream open(String fileName);
}
