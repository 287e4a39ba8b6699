package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Maps as bytes: a count, and then each key with its value. */
final class Maps {
  private Maps() {}

  static <K, V> void write(
      ByteWriter out,
      Map<K, V> map,
      BiConsumer<ByteWriter, K> key,
      BiConsumer<ByteWriter, V> value) {
    out.writeList(
        map.entrySet(),
        (_, entry) -> {
          key.accept(out, entry.getKey());
          value.accept(out, entry.getValue());
        });
  }

  static <K, V> Map<K, V> read(
      ByteReader in, Function<ByteReader, K> key, Function<ByteReader, V> value) {
    Map<K, V> map = new LinkedHashMap<>();
    for (int left = in.readCount(); left > 0; left--) {
      map.put(key.apply(in), value.apply(in));
    }
    return map;
  }
}
