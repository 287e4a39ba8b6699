package io.teraleaf.e2e.differential;

import io.teraleaf.e2e.harness.Dice;

/**
 * Statements on the keyed tables {@code t} and {@code u} that have one right outcome. Values come
 * from small ranges, so that keys collide often. A key column is only ever set to a constant, since
 * MySQL checks keys after each row of an UPDATE and Teraleaf after the last.
 */
record RandomWrites(Dice dice) {
  private static final int IDS = 150;
  private static final String COLUMNS =
      "id INT NOT NULL, code VARCHAR(8), a INT, b INT NOT NULL DEFAULT 0, price DECIMAL(12,2), PRIMARY KEY (id)";

  /** The same table in each dialect. */
  record Definition(String forMySql, String forTeraleaf) {}

  Definition table(String name) {
    String keys =
        dice.word(
                "",
                ", UNIQUE KEY (code)",
                ", UNIQUE KEY (code) USING HASH",
                ", UNIQUE KEY (code, a)")
            + dice.word("", ", KEY (a)", ", KEY (a) USING HASH", ", KEY (a, b)", ", KEY (price)");
    String type =
        dice.word("", "", "", "ROWSTORE ", "ROWSTORE ", "REFERENCE ", "ROWSTORE REFERENCE ");
    String layout =
        (type.contains("REFERENCE")
                ? ""
                : dice.word("", "", ", SHARD KEY (a)", ", SHARD KEY (code)", ", SHARD KEY ()"))
            + dice.word("", "", ", SORT KEY (b)", ", SORT KEY (code DESC)", ", SORT KEY ()");
    String options = type.startsWith("ROWSTORE") && dice.percent(50) ? " COMPRESSION = SPARSE" : "";
    return new Definition(
        "CREATE TABLE %s (%s%s)".formatted(name, COLUMNS, keys),
        "CREATE %sTABLE %s (%s%s%s)%s".formatted(type, name, COLUMNS, keys, layout, options));
  }

  String next() {
    String table = dice.word("t", "t", "u");
    return switch (dice.below(20)) {
      case 0, 1 -> "INSERT INTO " + table + values(3);
      case 2, 3 -> "INSERT IGNORE INTO " + table + values(30);
      case 4 -> "REPLACE INTO " + table + values(12);
      case 5, 6 -> "INSERT INTO " + table + values(12) + onDuplicate();
      case 7 -> copyInto(table);
      case 8, 9, 10 -> "UPDATE " + table + " SET " + assignments() + where("") + limit();
      case 11 ->
          "DELETE FROM " + table + where("") + " ORDER BY b DESC, id LIMIT " + dice.below(15);
      case 12 -> "DELETE FROM " + table + " WHERE id = " + dice.below(IDS);
      case 13, 14 ->
          dice.word(
              "BEGIN",
              "BEGIN",
              "COMMIT",
              "ROLLBACK",
              "SAVEPOINT x",
              "SAVEPOINT y",
              "SAVEPOINT x",
              "ROLLBACK TO x",
              "ROLLBACK TO y",
              "RELEASE SAVEPOINT x");
      case 15, 16 ->
          "SELECT * FROM " + table + where("") + " ORDER BY id" + dice.word("", " FOR UPDATE");
      default -> join();
    };
  }

  private String values(int most) {
    return " VALUES "
        + String.join(
            ", ",
            dice.several(
                1,
                most,
                () ->
                    "(%d, %s, %s, %d, %s)"
                        .formatted(dice.below(IDS), code(), small(), dice.below(50), price())));
  }

  private String onDuplicate() {
    return " ON DUPLICATE KEY UPDATE "
        + dice.word(
            "b = b + 1",
            "b = VALUES(b), price = price + VALUES(price)",
            "a = VALUES(a)",
            "code = VALUES(code)",
            "id = id");
  }

  private String copyInto(String table) {
    return "%s INTO %s SELECT (id * 7 + %d) %% %d, %s, a, b, price FROM %s%s ORDER BY id LIMIT 20"
        .formatted(
            dice.word("INSERT", "INSERT IGNORE", "REPLACE"),
            table,
            dice.below(IDS),
            IDS,
            dice.word("code", "NULL"),
            dice.word("t", "u"),
            where(""));
  }

  private String assignments() {
    return dice.word(
        "b = b + 1",
        "b = b % 7, price = b * 1.5",
        "price = price - 0.25",
        "price = NULL",
        "b = DEFAULT",
        "a = " + small(),
        "code = " + code(),
        "id = " + dice.below(IDS));
  }

  private String limit() {
    return dice.percent(50)
        ? ""
        : " ORDER BY " + dice.word("id", "id DESC", "a, id") + " LIMIT " + dice.below(4);
  }

  private String join() {
    String on =
        dice.word(
                "x.id = y.id",
                "x.a = y.id",
                "x.a = y.a",
                "x.code = y.code",
                "x.id = y.price",
                "x.a = y.a AND x.b = y.b")
            + dice.word("", "", " AND x.b < y.b", " AND " + condition("y."));
    String from =
        " FROM %s x %s JOIN %s y ON %s"
            .formatted(
                dice.word("t", "u"),
                dice.word("INNER", "INNER", "LEFT", "RIGHT"),
                dice.word("t", "u"),
                on);
    if (dice.percent(25)) {
      from +=
          " "
              + dice.word("INNER", "LEFT")
              + " JOIN t z ON "
              + dice.word("z.id = y.b", "z.a = x.a", "z.code = y.code");
    }
    from += dice.word("", where("x."), where("y."), " WHERE y.id IS NULL");
    return dice.percent(50)
        ? "SELECT x.id, x.code, y.id, y.price" + from + " ORDER BY x.id, y.id"
        : "SELECT x.a, COUNT(*), COUNT(y.id), SUM(y.price)" + from + " GROUP BY x.a ORDER BY x.a";
  }

  private String where(String prefix) {
    return " WHERE "
        + String.join(dice.word(" AND ", " OR "), dice.several(1, 2, () -> condition(prefix)));
  }

  private String condition(String prefix) {
    int id = dice.below(IDS);
    return prefix
        + dice.word(
            "id = " + id,
            "id BETWEEN " + id + " AND " + (id + dice.below(40)),
            "id > " + id + ".5",
            "id IN (" + id + ", " + dice.below(IDS) + ", NULL)",
            "a = " + small(),
            "a < " + small(),
            "a IS NULL",
            "code = " + code(),
            "code >= " + code(),
            "code LIKE 'k1%'",
            "b <> " + dice.below(50),
            "price <= " + price());
  }

  private String code() {
    return dice.percent(15) ? "NULL" : "'" + dice.word("k", "K", "é", "E") + dice.below(100) + "'";
  }

  private String small() {
    return dice.percent(10) ? "NULL" : "" + dice.below(12);
  }

  private String price() {
    return dice.percent(10) ? "NULL" : dice.below(IDS) + dice.word("", "", ".5");
  }
}
