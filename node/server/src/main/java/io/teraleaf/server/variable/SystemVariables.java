package io.teraleaf.server.variable;

import static io.teraleaf.server.variable.SystemVariable.constant;
import static io.teraleaf.server.variable.SystemVariable.flag;
import static io.teraleaf.server.variable.SystemVariable.number;
import static io.teraleaf.server.variable.SystemVariable.text;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.mysql.ListenerConfig;
import io.teraleaf.mysql.handler.ClientTls;
import io.teraleaf.mysql.handler.ServerVersion;
import io.teraleaf.mysql.handler.Timeouts;
import io.teraleaf.server.admission.Limit;
import io.teraleaf.sql.session.OptimizerRules;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The table of a node's system variables. The catalog has the few global values that can change.
 */
public final class SystemVariables {
  static final String AUTOCOMMIT = "autocommit";
  static final String FOREIGN_KEY_CHECKS = "foreign_key_checks";
  static final String TIME_ZONE = "time_zone";
  static final String ISOLATION = "transaction_isolation";
  static final String READ_ONLY = "transaction_read_only";
  static final String SIMD = "teraleaf_simd";
  static final String COMPILE = "teraleaf_compile";
  static final String OPTIMIZER_RULES = "optimizer_rules";
  static final String MEMORY_LIMIT = "query_memory_limit";
  static final String SELECT_LIMIT = "sql_select_limit";
  static final String TIME_LIMIT = "max_execution_time";
  static final String SQL_MODE = "sql_mode";
  static final String RECURSION_DEPTH = "max_sp_recursion_depth";
  static final String DATE_ORDER = "date_order";
  static final String INDEX_BUILD_CPU = "index_build_cpu_percent";
  static final String INSERT_ID = "insert_id";
  static final String NOTES = "sql_notes";
  static final String SLOW_LOG = "slow_query_log";
  static final String SLOW_TIME = "long_query_time";
  public static final String TRACKING = "workload_tracking";
  static final String LOCK_WAIT_TIMEOUT = "innodb_lock_wait_timeout";
  static final String DEFINITION_WAIT_TIMEOUT = "lock_wait_timeout";
  static final String IDLE_TIMEOUT = "wait_timeout";
  static final String IDLE_TRANSACTION_TIMEOUT = "idle_transaction_timeout";
  static final String READ_TIMEOUT = "net_read_timeout";
  static final String WRITE_TIMEOUT = "net_write_timeout";

  public static final String WARNING_COUNT = "warning_count";
  public static final String ERROR_COUNT = "error_count";
  static final String CLIENT_CHARACTER_SET = "character_set_client";
  static final String CONNECTION_CHARACTER_SET = "character_set_connection";
  static final String CONNECTION_COLLATION = "collation_connection";
  static final String SAFE_UPDATES = "sql_safe_updates";
  static final String RESULTS_CHARACTER_SET = "character_set_results";

  private static final String TRUSTED_CREATORS = "log_bin_trust_function_creators";

  /** Dumps and their scripts set these globally, which is passed over. None changes a result. */
  static final Set<String> PASSED_OVER =
      Set.of(
          "gtid_purged",
          "gtid_slave_pos",
          TRUSTED_CREATORS,
          "sync_binlog",
          "general_log",
          "local_infile",
          "max_allowed_packet",
          "net_buffer_length",
          "key_buffer_size",
          "bulk_insert_buffer_size",
          "innodb_buffer_pool_size",
          "innodb_default_row_format",
          "innodb_file_format",
          "innodb_file_per_table",
          "innodb_flush_log_at_trx_commit",
          "innodb_large_prefix",
          "innodb_stats_auto_recalc",
          "innodb_strict_mode");

  public static final String DATABASE_CHARACTER_SET = "character_set_database";
  public static final String DATABASE_COLLATION = "collation_database";
  public static final String LAST_INSERT_ID = "last_insert_id";
  public static final String IDENTITY = "identity";

  /** The session works out the values of these from its state. */
  public static final List<String> FOLLOWING_THE_SESSION =
      List.of(
          WARNING_COUNT,
          ERROR_COUNT,
          DATABASE_CHARACTER_SET,
          DATABASE_COLLATION,
          LAST_INSERT_ID,
          IDENTITY);

  public static final int MAX_PREPARED_STATEMENTS = 65_536;

  private static final Set<String> ONLY_GLOBAL =
      Set.of(
          SLOW_LOG,
          Limit.HEAVY_QUERY_TIME.variable(),
          Limit.MAX_HEAVY_QUERIES.variable(),
          Limit.MAX_QUEUED_QUERIES.variable());
  private static final int MAX_QUERIES = 100_000;
  private static final List<String> ENGINES = List.of("InnoDB", "MyISAM", "Aria", "MEMORY");
  private static final String UTF8 = "utf8mb4";
  private static final long MAX_TIMEOUT_SECONDS = Duration.ofDays(365).toSeconds();
  private static final long MIN_MEMORY_LIMIT_BYTES = 1024;

  private final Map<String, SystemVariable> byName;
  private final SlowLogDefaults slowLog;
  private final Supplier<Map<String, Long>> globals;

  /**
   * Declares the variables of one node.
   *
   * @param queryMemoryBytes what one query may use unless its session says otherwise
   * @param globals the values that SET GLOBAL has given, as they are now
   */
  public SystemVariables(
      String release,
      ListenerConfig listener,
      Optional<ClientTls> tls,
      String hostName,
      long queryMemoryBytes,
      SlowLogDefaults slowLog,
      Supplier<Map<String, Long>> globals) {
    this.slowLog = slowLog;
    this.globals = globals;
    byName =
        Stream.of(
                honoured(queryMemoryBytes),
                workload(slowLog),
                admission(),
                characterSets(),
                fixed(),
                withoutSubject(),
                security(tls),
                facts(release, listener, hostName))
            .flatMap(List::stream)
            .collect(Collectors.toUnmodifiableMap(SystemVariable::name, variable -> variable));
  }

  SystemVariable get(String name) {
    SystemVariable variable = byName.get(name);
    if (variable == null) {
      throw new SqlException(ErrorCode.UNKNOWN_VARIABLE, "Unknown system variable '" + name + "'");
    }
    return variable;
  }

  static boolean isSetGlobally(String name) {
    return isOnlyGlobal(name)
        || name.equals(SLOW_TIME)
        || name.equals(Limit.QUERY_QUEUE_TIMEOUT.variable());
  }

  static boolean isOnlyGlobal(String name) {
    return ONLY_GLOBAL.contains(name);
  }

  Value global(SystemVariable variable) {
    Long set = isSetGlobally(variable.name()) ? globals.get().get(variable.name()) : null;
    return set == null ? variable.initial() : Value.of(set.longValue());
  }

  /**
   * The time beyond which a statement is logged as slow.
   *
   * @param ownMicros the session's threshold, or negative if it has none
   */
  long slowNanos(long ownMicros) {
    Map<String, Long> set = globals.get();
    Long enabled = set.get(SLOW_LOG);
    if (enabled == null ? !slowLog.enabled() : enabled == 0) {
      return Long.MAX_VALUE;
    }
    Long micros = set.get(SLOW_TIME);
    return 1000
        * (ownMicros >= 0 ? ownMicros : micros == null ? slowLog.thresholdMicros() : micros);
  }

  Collection<SystemVariable> all() {
    return byName.values();
  }

  private static List<SystemVariable> honoured(long queryMemoryBytes) {
    List<String> compileModes = Arrays.stream(CompileMode.values()).map(Enum::name).toList();
    return List.of(
        flag(AUTOCOMMIT, true),
        flag(FOREIGN_KEY_CHECKS, true),
        text(SQL_MODE, SqlMode.DEFAULT.toString(), Rules::sqlMode),
        text(TIME_ZONE, "SYSTEM", Rules::timeZone),
        text(ISOLATION, "READ-COMMITTED", Rules::isolation),
        flag(READ_ONLY, false),
        flag(SIMD, true),
        text(OPTIMIZER_RULES, OptimizerRules.ALL.toString(), Rules::optimizerRules),
        text(COMPILE, CompileMode.AUTO.name(), Rules.oneOf(compileModes)),
        number(MEMORY_LIMIT, queryMemoryBytes, MIN_MEMORY_LIMIT_BYTES, Long.MAX_VALUE),
        number(SELECT_LIMIT, Long.MAX_VALUE, 0, Long.MAX_VALUE),
        number(TIME_LIMIT, 0, 0, Long.MAX_VALUE),
        number("cte_max_recursion_depth", 1000, 0, 0xFFFF_FFFFL),
        number("group_concat_max_len", 1024, 4, Long.MAX_VALUE),
        number(RECURSION_DEPTH, 0, 0, 255),
        number(INSERT_ID, 0, 0, Long.MAX_VALUE),
        flag(NOTES, true),
        flag(SAFE_UPDATES, false),
        text(
            DATE_ORDER,
            DateOrder.NONE.name(),
            Rules.oneOf(Arrays.stream(DateOrder.values()).map(Enum::name).toList())),
        number(INDEX_BUILD_CPU, 100, 1, 100),
        number(LOCK_WAIT_TIMEOUT, 50, 1, 1 << 30),
        number(DEFINITION_WAIT_TIMEOUT, MAX_TIMEOUT_SECONDS, 1, MAX_TIMEOUT_SECONDS),
        timeout(IDLE_TIMEOUT, Timeouts.DEFAULT.idle()),
        number(IDLE_TRANSACTION_TIMEOUT, Duration.ofHours(1).toSeconds(), 0, MAX_TIMEOUT_SECONDS),
        timeout(READ_TIMEOUT, Timeouts.DEFAULT.read()),
        timeout(WRITE_TIMEOUT, Timeouts.DEFAULT.write()));
  }

  private static List<SystemVariable> workload(SlowLogDefaults slowLog) {
    return List.of(
        flag(TRACKING, true),
        flag(SLOW_LOG, slowLog.enabled()),
        new SystemVariable(
            SLOW_TIME,
            SqlType.decimal(14, 6),
            Value.of(slowLog.thresholdMicros()),
            Rules.seconds(SlowLogDefaults.MAX_SECONDS)));
  }

  private static List<SystemVariable> admission() {
    return List.of(
        new SystemVariable(
            Limit.HEAVY_QUERY_TIME.variable(),
            SqlType.decimal(14, 6),
            Value.of(Limit.HEAVY_QUERY_TIME.initial()),
            Rules.seconds(MAX_TIMEOUT_SECONDS)),
        limit(Limit.MAX_HEAVY_QUERIES, 1, MAX_QUERIES),
        limit(Limit.MAX_QUEUED_QUERIES, 0, MAX_QUERIES),
        limit(Limit.QUERY_QUEUE_TIMEOUT, 0, MAX_TIMEOUT_SECONDS));
  }

  private static SystemVariable limit(Limit limit, long least, long most) {
    return number(limit.variable(), limit.initial(), least, most);
  }

  private static List<SystemVariable> characterSets() {
    String collation = Collation.DEFAULT.sqlName();
    return List.of(
        text(CLIENT_CHARACTER_SET, UTF8, Rules::characterSet),
        text(CONNECTION_CHARACTER_SET, UTF8, Rules::characterSet),
        text(RESULTS_CHARACTER_SET, UTF8, Rules::characterSetOrNull),
        text(DATABASE_CHARACTER_SET, UTF8, Rules::characterSet).fixed(),
        text("character_set_server", UTF8, Rules::characterSet).fixed(),
        constant("character_set_system", UTF8),
        constant("character_set_filesystem", "binary"),
        text(CONNECTION_COLLATION, collation, Rules::connectionCollation),
        text("collation_server", collation, Rules::connectionCollation).fixed(),
        text("default_collation_for_utf8mb4", collation, Rules::text).fixed(),
        constant(DATABASE_COLLATION, collation));
  }

  private static List<SystemVariable> fixed() {
    return List.of(
        number("auto_increment_increment", 1, 1, 65_535).fixed(),
        number("auto_increment_offset", 1, 1, 65_535).fixed(),
        number("div_precision_increment", 4, 0, 30).fixed(),
        number("max_error_count", Warnings.MAX_KEPT, 0, 65_535).fixed(),
        flag("explicit_defaults_for_timestamp", true).fixed(),
        flag("sql_auto_is_null", false).fixed(),
        flag("restrict_fk_on_non_standard_key", false).fixed(),
        flag("sql_quote_show_create", true).fixed(),
        flag("sql_require_primary_key", false).fixed(),
        flag("sql_generate_invisible_primary_key", false).fixed(),
        number("default_week_format", 0, 0, 7).fixed(),
        text("completion_type", "NO_CHAIN", Rules.oneOf(List.of("NO_CHAIN", "CHAIN", "RELEASE")))
            .fixed(),
        text("lc_time_names", "en_US", Rules::text).fixed());
  }

  /** Clients set these by habit. What they control in MySQL does not exist here. */
  private static List<SystemVariable> withoutSubject() {
    return List.of(
        flag("unique_checks", true),
        text("default_storage_engine", "InnoDB", Rules.oneOf(ENGINES)),
        text("storage_engine", "InnoDB", Rules.oneOf(ENGINES)),
        flag("big_tables", false),
        flag(TRUSTED_CREATORS, false),
        text("default_tmp_storage_engine", "InnoDB", Rules.oneOf(ENGINES)),
        flag("sql_log_bin", true),
        text("terminology_use_previous", "NONE", Rules::text),
        flag("sql_big_selects", true),
        flag("sql_warnings", false),
        flag("sql_buffer_result", false),
        flag("sql_log_off", false),
        flag("low_priority_updates", false),
        number("read_buffer_size", 128 << 10, 8 << 10, Integer.MAX_VALUE),
        number("read_rnd_buffer_size", 256 << 10, 1, Integer.MAX_VALUE),
        flag("innodb_strict_mode", true),
        number("sort_buffer_size", 256 << 10, 32 << 10, Long.MAX_VALUE),
        number("join_buffer_size", 256 << 10, 128, Long.MAX_VALUE),
        number("bulk_insert_buffer_size", 8 << 20, 0, Long.MAX_VALUE),
        number("myisam_sort_buffer_size", 8 << 20, 4 << 10, Long.MAX_VALUE),
        number("tmp_table_size", 16 << 20, 1 << 10, Long.MAX_VALUE),
        number("max_heap_table_size", 16 << 20, 16 << 10, Long.MAX_VALUE),
        number("information_schema_stats_expiry", 0, 0, MAX_TIMEOUT_SECONDS),
        flag("session_track_schema", true),
        text("session_track_system_variables", "", Rules::text),
        text("optimizer_switch", "", Rules::text),
        timeout("interactive_timeout", Timeouts.DEFAULT.idle()));
  }

  private static List<SystemVariable> security(Optional<ClientTls> tls) {
    return List.of(
        constant("have_ssl", tls.isPresent() ? "YES" : "NO"),
        constant("require_secure_transport", tls.filter(ClientTls::required).isPresent() ? 1 : 0),
        constant("skip_name_resolve", 1));
  }

  private static List<SystemVariable> facts(
      String release, ListenerConfig listener, String hostName) {
    return List.of(
        constant("version", ServerVersion.TEXT),
        constant("version_comment", "Teraleaf " + release),
        constant("version_compile_os", System.getProperty("os.name")),
        constant("version_compile_machine", System.getProperty("os.arch")),
        constant("teraleaf_version", release),
        constant("license", "Apache-2.0"),
        constant("protocol_version", 10),
        constant("bind_address", listener.host()),
        constant("hostname", hostName),
        constant("server_id", 1),
        constant("port", listener.port()),
        constant("socket", ""),
        constant("init_connect", ""),
        constant("system_time_zone", "UTC"),
        constant("lower_case_table_names", 0),
        constant("max_connections", listener.maxConnections()),
        constant("max_allowed_packet", listener.maxPacketBytes()),
        constant("max_prepared_stmt_count", MAX_PREPARED_STATEMENTS),
        constant("net_buffer_length", 16_384),
        constant("innodb_flush_log_at_trx_commit", 1),
        constant(LAST_INSERT_ID, 0),
        constant(IDENTITY, 0),
        constant("connect_timeout", listener.loginTimeout().toSeconds()),
        constant(WARNING_COUNT, 0),
        constant(ERROR_COUNT, 0),
        flag("local_infile", true).readOnly(),
        flag("read_only", false).readOnly(),
        flag("super_read_only", false).readOnly(),
        flag("innodb_read_only", false).readOnly(),
        flag("log_bin", false).readOnly(),
        constant("gtid_mode", "OFF"),
        constant("gtid_executed", ""),
        constant("enforce_gtid_consistency", "OFF"),
        constant("event_scheduler", "OFF"),
        flag("general_log", false).readOnly(),
        flag("lower_case_file_system", false).readOnly(),
        flag("innodb_rollback_on_timeout", false).readOnly(),
        flag("innodb_deadlock_detect", true).readOnly(),
        flag("innodb_stats_auto_recalc", true).readOnly(),
        flag("performance_schema", false).readOnly());
  }

  private static SystemVariable timeout(String name, Duration initial) {
    return number(name, initial.toSeconds(), 1, MAX_TIMEOUT_SECONDS);
  }
}
