package io.teraleaf.execution.query;

import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;

/** The rows of one exchange, on their way to the leaves that run its fragment. */
public interface Delivery extends AutoCloseable {
  /** The rows for the receiver of this number. Any thread may close the stream. */
  BatchStream reader(int receiver);

  /** Complete once it is closed. */
  OperatorProfile profile();

  @Override
  void close();
}
