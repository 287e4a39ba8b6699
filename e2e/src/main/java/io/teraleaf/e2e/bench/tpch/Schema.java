package io.teraleaf.e2e.bench.tpch;

import java.util.Locale;

/** The tables of TPC-H. Teraleaf gets their primary keys, and no other index. */
enum Schema {
  REGION("r_regionkey INT, r_name CHAR(25), r_comment VARCHAR(152)", "PRIMARY KEY (r_regionkey)"),
  NATION(
      "n_nationkey INT, n_name CHAR(25), n_regionkey INT, n_comment VARCHAR(152)",
      "PRIMARY KEY (n_nationkey)"),
  SUPPLIER(
      """
      s_suppkey INT, s_name CHAR(25), s_address VARCHAR(40), s_nationkey INT, s_phone CHAR(15), \
      s_acctbal DECIMAL(15,2), s_comment VARCHAR(101)\
      """,
      "PRIMARY KEY (s_suppkey)"),
  CUSTOMER(
      """
      c_custkey INT, c_name VARCHAR(25), c_address VARCHAR(40), c_nationkey INT, c_phone CHAR(15), \
      c_acctbal DECIMAL(15,2), c_mktsegment CHAR(10), c_comment VARCHAR(117)\
      """,
      "PRIMARY KEY (c_custkey)"),
  PART(
      """
      p_partkey INT, p_name VARCHAR(55), p_mfgr CHAR(25), p_brand CHAR(10), p_type VARCHAR(25), \
      p_size INT, p_container CHAR(10), p_retailprice DECIMAL(15,2), p_comment VARCHAR(23)\
      """,
      "PRIMARY KEY (p_partkey)"),
  PARTSUPP(
      """
      ps_partkey INT, ps_suppkey INT, ps_availqty INT, ps_supplycost DECIMAL(15,2), \
      ps_comment VARCHAR(199)\
      """,
      "PRIMARY KEY (ps_partkey, ps_suppkey), SHARD KEY (ps_partkey)"),
  ORDERS(
      """
      o_orderkey BIGINT, o_custkey INT, o_orderstatus CHAR(1), o_totalprice DECIMAL(15,2), \
      o_orderdate DATE, o_orderpriority CHAR(15), o_clerk CHAR(15), o_shippriority INT, \
      o_comment VARCHAR(79)\
      """,
      "PRIMARY KEY (o_orderkey)"),
  LINEITEM(
      """
      l_orderkey BIGINT, l_partkey INT, l_suppkey INT, l_linenumber INT, l_quantity DECIMAL(15,2), \
      l_extendedprice DECIMAL(15,2), l_discount DECIMAL(15,2), l_tax DECIMAL(15,2), \
      l_returnflag CHAR(1), l_linestatus CHAR(1), l_shipdate DATE, l_commitdate DATE, \
      l_receiptdate DATE, l_shipinstruct CHAR(25), l_shipmode CHAR(10), l_comment VARCHAR(44)\
      """,
      "PRIMARY KEY (l_orderkey, l_linenumber), SHARD KEY (l_orderkey)");

  private final String columns;
  private final String keys;

  Schema(String columns, String keys) {
    this.columns = columns.replace(", ", " NOT NULL, ") + " NOT NULL";
    this.keys = keys;
  }

  String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  String forTeraleaf() {
    String kind = this == REGION || this == NATION ? "REFERENCE TABLE" : "TABLE";
    return "CREATE %s %s (%s, %s)".formatted(kind, sqlName(), columns, keys);
  }

  /** As DuckDB's own generator makes them: keys would slow its load, and speed up no query. */
  String forDuckDb() {
    return "CREATE TABLE %s (%s)".formatted(sqlName(), columns);
  }
}
