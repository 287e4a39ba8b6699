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
      aes_decrypt aes_encrypt benchmark bin bin_to_uuid charset coercibility collation compress conv
      current_role export_set extractvalue format_bytes format_pico_time found_rows from_base64
      get_lock inet6_aton inet6_ntoa inet_aton inet_ntoa insert is_free_lock is_ipv4 is_ipv6
      is_used_lock is_uuid json_array json_contains json_extract json_keys json_length json_object
      json_set json_type json_unquote json_valid load_file make_set maketime name_const oct ord
      period_add period_diff quote random_bytes release_lock sha2 soundex time_format
      to_base64 to_seconds uncompress uuid uuid_short uuid_to_bin weight_string
      """;

  private static final Set<String> KNOWN = Set.of(NAMES.strip().split("\\s+", -1));

  private MissingFunctions() {}

  static void refuse(String name) {
    if (name.startsWith("regexp")) {
      throw SqlException.notSupported("regular expressions");
    }
    if (KNOWN.contains(name)) {
      throw SqlException.notSupported("function " + name.toUpperCase(Locale.ROOT));
    }
  }
}
