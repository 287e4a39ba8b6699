package io.teraleaf.execution.query;

import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;

/** The rows of a query or a fragment. */
public interface ResultStream extends BatchStream {
  /** What has been done so far, which is complete once the stream has ended or been closed. */
  OperatorProfile profile();
}
