package io.teraleaf.core.type;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A character set with an order and equality of strings. Each compares as one of the {@link
 * #BASE_ORDERS} or by a {@link WeightTable}. There is one object for each name, and for a name with
 * a table also its {@link #withoutTable} twin. None pads with spaces. Ranges are {@code [from,
 * to)}.
 */
public final class Collation {
  /** Added to MySQL's number where it is stored. That number alone stands for the twin. */
  private static final int WITH_TABLE = 1024;

  private static final Map<String, Collation> BY_NAME = new LinkedHashMap<>();
  private static final Map<Integer, Collation> BY_ID = new HashMap<>();
  private static final Map<Integer, Collation> BY_STORED_ID = new HashMap<>();
  private static final Map<CharacterSet, Collation> DEFAULTS = new EnumMap<>(CharacterSet.class);

  /** The first collation that has each table. */
  private static final Map<WeightTable, Collation> BY_TABLE = new HashMap<>();

  static {
    for (CharacterSet set : CharacterSet.values()) {
      for (Map.Entry<String, Integer> entry : CollationNames.of(set).entrySet()) {
        Collation collation = new Collation(entry.getKey(), entry.getValue(), set, null);
        BY_STORED_ID.put(collation.storedId(), collation);
        WeightTable table = WeightTables.of(set, collation.sqlName);
        if (table != null) {
          collation = new Collation(collation.sqlName, collation.id, set, table);
          BY_STORED_ID.put(collation.storedId(), collation);
          BY_TABLE.putIfAbsent(table, collation);
        }
        BY_NAME.put(collation.sqlName, collation);
        BY_ID.put(collation.id, collation);
        DEFAULTS.putIfAbsent(set, collation);
      }
    }
  }

  public static final Collation BINARY = defaultOf(CharacterSet.BINARY);
  public static final Collation UTF8MB4_BIN = named("utf8mb4_bin").orElseThrow();

  /** Ignores case and accents, by the primary weights of Unicode 9.0. */
  public static final Collation UTF8MB4_0900_AI_CI = defaultOf(CharacterSet.UTF8MB4);

  /** Ignores case, but not accents. */
  public static final Collation UTF8MB4_0900_AS_CI = named("utf8mb4_0900_as_ci").orElseThrow();

  public static final Collation DEFAULT = UTF8MB4_0900_AI_CI;

  /**
   * {@code utf8mb4_bin} as a connection gives it to literals. It is an object apart, with a number
   * that MySQL does not use, because it yields to the collation of a variable.
   */
  public static final Collation EXACT_LITERAL =
      new Collation("utf8mb4_bin", 2047, CharacterSet.UTF8MB4, null);

  public static final List<Collation> BASE_ORDERS =
      List.of(BINARY, UTF8MB4_BIN, UTF8MB4_0900_AI_CI, UTF8MB4_0900_AS_CI);

  private final String sqlName;
  private final int id;
  private final CharacterSet characterSet;
  private final boolean exact;

  private final @Nullable WeightTable table;

  private Collation(
      String sqlName, int id, CharacterSet characterSet, @Nullable WeightTable table) {
    this.table = table;
    this.sqlName = sqlName;
    this.id = id;
    this.characterSet = characterSet;
    exact = !sqlName.endsWith("_ci");
  }

  public static List<Collation> all() {
    return List.copyOf(BY_NAME.values());
  }

  public static Optional<Collation> named(String sqlName) {
    return Optional.ofNullable(BY_NAME.get(sqlName));
  }

  static Collation defaultOf(CharacterSet set) {
    return requireNonNull(DEFAULTS.get(set));
  }

  public CharacterSet characterSet() {
    return characterSet;
  }

  /** Whether this is its character set's default. */
  public boolean isDefault() {
    return id == defaultOf(characterSet).id;
  }

  /** One collation for all that compare and hash as this does. */
  public Collation order() {
    return table == null ? baseOrder() : requireNonNull(BY_TABLE.get(table));
  }

  /**
   * The collation of this name that compares as its {@link #baseOrder}. Data that was placed and
   * sorted without the table keeps it.
   */
  public Collation withoutTable() {
    return table == null ? this : ofStoredId(id);
  }

  /** The nearest of the {@link #BASE_ORDERS}. */
  public Collation baseOrder() {
    if (this == BINARY || this == UTF8MB4_0900_AS_CI) {
      return this;
    }
    return exact ? UTF8MB4_BIN : UTF8MB4_0900_AI_CI;
  }

  /** The collation of the same character set that compares bytes. */
  public Collation toExact() {
    return BY_NAME.getOrDefault(characterSet.sqlName() + "_bin", BINARY);
  }

  @Override
  public String toString() {
    return sqlName;
  }

  public String sqlName() {
    return sqlName;
  }

  /** MySQL's number for this collation. */
  public int id() {
    return id;
  }

  public static Optional<Collation> find(int id) {
    return Optional.ofNullable(BY_ID.get(id));
  }

  /** The number in files and in messages between nodes. */
  public int storedId() {
    return table == null ? id : id + WITH_TABLE;
  }

  public static Collation ofStoredId(int id) {
    Collation collation = id == EXACT_LITERAL.id ? EXACT_LITERAL : BY_STORED_ID.get(id);
    if (collation == null) {
      throw new IllegalArgumentException("unknown collation " + id);
    }
    return collation;
  }

  /**
   * Whether two ASCII characters match just if they are the same or, unless this is exact, the two
   * cases of a letter. In Turkish, for one, {@code I} is not {@code i}.
   */
  public boolean matchesAsciiPlainly() {
    return table == null || table.foldsOnlyAsciiCase();
  }

  /** Whether equal strings always have equal bytes. */
  public boolean isExact() {
    return exact;
  }

  public int compare(byte[] left, byte[] right) {
    return compare(left, 0, left.length, right, 0, right.length);
  }

  public int compare(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    if (isExact()) {
      return Arrays.compareUnsigned(left, leftFrom, leftTo, right, rightFrom, rightTo);
    }
    if (table != null) {
      return table.compare(left, leftFrom, leftTo, right, rightFrom, rightTo);
    }
    int order = PrimaryWeights.compare(left, leftFrom, leftTo, right, rightFrom, rightTo);
    return order != 0 || this != UTF8MB4_0900_AS_CI
        ? order
        : SecondaryWeights.compare(left, leftFrom, leftTo, right, rightFrom, rightTo);
  }

  /** A hash that equal strings share. It places rows, so it is the same in every release. */
  public long hash(byte[] data, int from, int to) {
    if (table != null) {
      return table.hash(data, from, to);
    }
    return isExact() ? Hashes.ofBytes(data, from, to) : PrimaryWeights.hash(data, from, to);
  }

  /**
   * Bytes whose unsigned order is this collation's order, but that under {@link
   * #UTF8MB4_0900_AS_CI} they do not tell accents apart.
   */
  public byte[] sortKey(byte[] data, int from, int to) {
    if (table != null) {
      return table.sortKey(data, from, to);
    }
    return isExact() ? Arrays.copyOfRange(data, from, to) : PrimaryWeights.sortKey(data, from, to);
  }
}
