package io.teraleaf.execution.function;

import io.teraleaf.core.error.SqlException;
import java.util.Locale;
import java.util.Set;

/**
 * MySQL's functions that have no code here, so that a call of one is not taken for a typing error.
 */
final class MissingFunctions {
  private static final String NAMES =
      """
      benchmark coercibility current_role extractvalue format_pico_time found_rows is_ipv4_compat
      is_ipv4_mapped json_schema_valid json_schema_validation_report json_storage_free
      json_storage_size load_file name_const statement_digest statement_digest_text updatexml
      uuid_short weight_string
      """;

  private static final Set<String> KNOWN = Set.of(NAMES.strip().split("\\s+", -1));

  private MissingFunctions() {}

  static void refuse(String name) {
    if (name.startsWith("st_")) {
      throw SqlException.notSupported("spatial functions");
    }
    if (KNOWN.contains(name)) {
      throw SqlException.notSupported("function " + name.toUpperCase(Locale.ROOT));
    }
  }
}
