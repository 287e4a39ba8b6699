package io.teraleaf.core.json;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteWriter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one array or object in normal form. The caller writes each value when it is due. */
public final class JsonContainer {
  private final ByteWriter out;
  private final int start;

  /** Where each member begins; null for an array. */
  private final @Nullable IntArrayList members;

  private JsonContainer(ByteWriter out, char opening, @Nullable IntArrayList members) {
    this.out = out;
    this.members = members;
    out.writeByte(opening);
    start = out.size();
  }

  public static JsonContainer array(ByteWriter out) {
    return new JsonContainer(out, '[', null);
  }

  /** Its members may come in any order. Of those with one key, the last is kept. */
  public static JsonContainer object(ByteWriter out) {
    return new JsonContainer(out, '{', new IntArrayList());
  }

  /** Begins an element of an array. */
  public void next() {
    if (out.size() > start) {
      separate(',');
    }
  }

  public void add(Json element) {
    next();
    element.writeTo(out);
  }

  /** Begins a member of an object. */
  public void next(Json key) {
    next();
    requireNonNull(members).add(out.size());
    key.writeTo(out);
    separate(':');
  }

  public void add(Json key, Json value) {
    next(key);
    value.writeTo(out);
  }

  public void finish() {
    if (members != null && !isInOrder(members)) {
      sort(members);
    }
    out.writeByte(members == null ? ']' : '}');
  }

  private void separate(char separator) {
    out.writeByte(separator);
    out.writeByte(' ');
  }

  private boolean isInOrder(IntList starts) {
    for (int i = 1; i < starts.size(); i++) {
      if (compare(out.array(), starts.getInt(i - 1), starts.getInt(i)) >= 0) {
        return false;
      }
    }
    return true;
  }

  private void sort(IntList starts) {
    byte[] written = Arrays.copyOfRange(out.array(), start, out.size());
    IntUnaryOperator startOf =
        member ->
            member < starts.size()
                ? starts.getInt(member) - start
                : written.length + Json.SEPARATOR_BYTES;
    IntComparator byKey =
        (left, right) -> compare(written, startOf.applyAsInt(left), startOf.applyAsInt(right));
    int[] order = IntStream.range(0, starts.size()).toArray();
    IntArrays.stableSort(order, byKey);
    out.truncate(start);
    for (int i = 0; i < order.length; i++) {
      if (i == order.length - 1 || byKey.compare(order[i], order[i + 1]) != 0) {
        next();
        int from = startOf.applyAsInt(order[i]);
        out.writeRaw(written, from, startOf.applyAsInt(order[i] + 1) - Json.SEPARATOR_BYTES - from);
      }
    }
  }

  private static int compare(byte[] data, int leftKey, int rightKey) {
    return JsonStrings.compareKeys(
        new Json(data, leftKey, JsonStrings.end(data, leftKey)),
        new Json(data, rightKey, JsonStrings.end(data, rightKey)));
  }
}
