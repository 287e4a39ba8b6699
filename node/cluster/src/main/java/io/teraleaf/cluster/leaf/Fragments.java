package io.teraleaf.cluster.leaf;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.plan.Plan;

/** Facts about the plans that leaves run. */
public final class Fragments {
  private Fragments() {}

  public static TableSchema scannedTable(Plan fragment) {
    return switch (fragment) {
      case Plan.Scan scan -> scan.table();
      case Plan.Unary unary -> scannedTable(unary.input());
      default -> throw new IllegalArgumentException("a fragment must scan a table");
    };
  }
}
