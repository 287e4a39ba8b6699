package io.teraleaf.mysql.handler;

import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.vector.BatchStream;
import java.util.List;

/** What a statement may send to its client, or fetch from it, while it runs. */
public interface Exchange extends LocalFiles {
  /**
   * Sends a result as fast as the client takes it, and gives the number of rows. The statement may
   * still fail afterwards. The caller closes the stream.
   */
  long sendRows(List<ResultColumn> columns, BatchStream rows);

  /** Lets the statement send any number of results rather than one at most, as a CALL does. */
  void allowSeveralResults();

  /** Sends, after several results, one row with the values of a CALL's question marks. */
  void sendOutputs(List<ResultColumn> columns, BatchStream row);
}
