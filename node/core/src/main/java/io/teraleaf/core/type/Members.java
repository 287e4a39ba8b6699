package io.teraleaf.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that an ENUM or a SET allows, in their order. Immutable. */
public final class Members {
  public static final int MAX_OF_ENUM = 65_535;
  public static final int MAX_OF_SET = Long.SIZE;
  public static final int NOT_FOUND = -1;
  public static final Members NONE = new Members(List.of());

  private final List<String> names;
  private final int hash;

  /** All names, one after another; name {@code i} is {@code [offsets[i], offsets[i + 1])}. */
  private final byte[] data;

  private final int[] offsets;
  private final Long2IntOpenHashMap byHash;

  /** See {@link #firstInAnyCase}. Worked out when first needed. */
  private volatile int @Nullable [] firsts;

  public Members(List<String> names) {
    this.names = List.copyOf(names);
    hash = names.hashCode();
    data = String.join("", names).getBytes(UTF_8);
    offsets = new int[names.size() + 1];
    byHash = new Long2IntOpenHashMap(names.size());
    byHash.defaultReturnValue(NOT_FOUND);
    for (int member = 0; member < names.size(); member++) {
      offsets[member + 1] = offsets[member] + names.get(member).getBytes(UTF_8).length;
      byHash.putIfAbsent(Hashes.ofBytes(data, offsets[member], offsets[member + 1]), member);
    }
  }

  public List<String> names() {
    return names;
  }

  public int size() {
    return names.size();
  }

  /** The bytes of all names, which must not be changed. */
  public byte[] data() {
    return data;
  }

  public int start(int member) {
    return offsets[member];
  }

  public int end(int member) {
    return offsets[member + 1];
  }

  /** The position, from zero, of the member that equals the text, or {@link #NOT_FOUND}. */
  public int find(byte[] text, int from, int to, Collation collation) {
    int likely = byHash.get(Hashes.ofBytes(text, from, to));
    if (likely != NOT_FOUND && Arrays.equals(data, start(likely), end(likely), text, from, to)) {
      return likely;
    }
    for (int member = 0; member < size(); member++) {
      if (collation.compare(data, start(member), end(member), text, from, to) == 0) {
        return member;
      }
    }
    return NOT_FOUND;
  }

  /** The first member that equals this one, and differs from it at most in case. */
  public int firstInAnyCase(int member, Collation collation) {
    int[] known = firsts;
    if (known == null) {
      Map<String, Integer> seen = new HashMap<>();
      known =
          IntStream.range(0, size())
              .map(
                  each -> seen.computeIfAbsent(names.get(each).toLowerCase(Locale.ROOT), _ -> each))
              .toArray();
      firsts = known;
    }
    int first = known[member];
    return first == member
            || collation.compare(data, start(first), end(first), data, start(member), end(member))
                == 0
        ? first
        : member;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Members members && names.equals(members.names);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** As a definition lists them. */
  @Override
  public String toString() {
    return names.stream()
        .map(name ->
            name.replace("\\", "\\\\")
                .replace("'", "''")
                .replace("\0", "\\0")
                .replace("\n", "\\n")
                .replace("\r", "\\r"))
        .collect(Collectors.joining("','", "('", "')"));
  }
}
