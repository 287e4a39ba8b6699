package io.teraleaf.cluster.leader;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.UUID;

/** Answers one kind of request for one {@link Leadership}, on any number of threads. */
public interface LeaderService {
  /** After error 1429, or a lost answer, the caller asks again, perhaps another leader. */
  void answer(UUID caller, ByteReader in, ByteWriter out);

  /** The term can still be written to if the leader is ending it by choice. */
  default void close() {}
}
