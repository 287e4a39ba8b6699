package io.teraleaf.client.display;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Prints one result. It holds no more than a page of rows. */
public interface Printer {
  /** The values are those of {@link Heading#read}. The array is used again. */
  void row(@Nullable String[] values) throws IOException;

  /** Not called for a result that failed on its way. */
  default void finish() throws IOException {}
}
