package io.teraleaf.storage.index;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.util.List;

/** Whole keys of one index that are looked for together, in many places. For one thread. */
public final class Keys {
  /** Takes each pair of a key and a row that equals it. */
  public interface Matches {
    void accept(int key, int position);
  }

  private final Batch values;
  private final List<SqlType> types;

  /** {@code values} has the index's columns in its order. A key with a NULL equals no row. */
  public Keys(Batch values, List<SqlType> types) {
    this.values = values;
    this.types = types;
  }

  public Batch values() {
    return values;
  }

  public List<SqlType> types() {
    return types;
  }

  public int size() {
    return values.size();
  }
}
