package io.teraleaf.e2e.tools;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** What a JDBC driver says about the shop, as lines of text that two servers can be compared by. */
final class JdbcListings {
  private static final List<String> TABLES =
      List.of("customer", "purchase", "parcel", "every_type", "spending");

  /** Estimates, which no two servers share. */
  private static final Set<String> UNCOMPARED = Set.of("CARDINALITY", "PAGES");

  private final List<String> lines = new ArrayList<>();

  private JdbcListings() {}

  static List<String> of(Database shop, String driver) throws SQLException {
    JdbcListings listings = new JdbcListings();
    try (Connection connection = shop.connect(driver)) {
      DatabaseMetaData server = connection.getMetaData();
      listings.addServer(server, shop.name());
      listings.addDatabase(server, shop.name());
      for (String table : TABLES) {
        listings.addTable(server, shop.name(), table);
      }
      listings.addResultColumns(connection);
    }
    return listings.lines;
  }

  private void addServer(DatabaseMetaData server, String database) throws SQLException {
    add("catalogs", server.getCatalogs());
    lines.removeIf(line -> !line.endsWith("=" + database));
    add("schemas", server.getSchemas());
    add("schemas of", server.getSchemas(database, "%"));
    add("table types", server.getTableTypes());
    add("types", server.getTypeInfo());
    add("client info", server.getClientInfoProperties());
    List<String> keywords = List.of(server.getSQLKeywords().split(","));
    lines.add(
        "reserves LIMIT and STATUS: "
            + keywords.contains("LIMIT")
            + ", "
            + keywords.contains("STATUS"));
    lines.add("quotes with " + server.getIdentifierQuoteString());
    lines.add("keeps the case of names: " + server.supportsMixedCaseIdentifiers());
    lines.add("read-only: " + server.isReadOnly());
  }

  private void addDatabase(DatabaseMetaData server, String database) throws SQLException {
    add("tables", server.getTables(database, null, "%", null));
    add("views", server.getTables(database, null, "sp%", new String[] {"VIEW"}));
    add("columns", server.getColumns(database, null, "%", "%"));
    add("some columns", server.getColumns(database, null, "customer", "%e"));
    add("procedures", server.getProcedures(database, null, "%"));
    add("parameters", server.getProcedureColumns(database, null, "spent", "%"));
    add("functions", server.getFunctions(database, null, "%"));
    add("function columns", server.getFunctionColumns(database, null, "%", "%"));
    add(
        "cross reference",
        server.getCrossReference(database, null, "purchase", database, null, "parcel"));
    add("table privileges", server.getTablePrivileges(database, null, "%"));
    add("user types", server.getUDTs(database, null, "%", null));
    add("super types", server.getSuperTypes(database, null, "%"));
    add("super tables", server.getSuperTables(database, null, "%"));
    add("attributes", server.getAttributes(database, null, "%", "%"));
    add("pseudo columns", server.getPseudoColumns(database, null, "%", "%"));
  }

  private void addTable(DatabaseMetaData server, String database, String table)
      throws SQLException {
    add("primary key", server.getPrimaryKeys(database, null, table));
    add("indexes", server.getIndexInfo(database, null, table, false, true));
    add("unique indexes", server.getIndexInfo(database, null, table, true, true));
    add("imported keys", server.getImportedKeys(database, null, table));
    add("exported keys", server.getExportedKeys(database, null, table));
    add(
        "row identifier",
        server.getBestRowIdentifier(database, null, table, DatabaseMetaData.bestRowSession, true));
    add("version columns", server.getVersionColumns(database, null, table));
    add("column privileges", server.getColumnPrivileges(database, null, table, "%"));
  }

  private void addResultColumns(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM customer, every_type")) {
      ResultSetMetaData columns = result.getMetaData();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        lines.add(
            "result: "
                + List.of(
                    columns.getTableName(column),
                    columns.getColumnName(column),
                    columns.getColumnTypeName(column),
                    columns.getColumnClassName(column),
                    columns.getPrecision(column),
                    columns.getScale(column),
                    columns.isNullable(column),
                    columns.isAutoIncrement(column)));
      }
    }
  }

  private void add(String listing, ResultSet result) throws SQLException {
    try (result) {
      ResultSetMetaData columns = result.getMetaData();
      while (result.next()) {
        StringJoiner line = new StringJoiner(" ", listing + ": ", "");
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          if (!UNCOMPARED.contains(columns.getColumnLabel(column))) {
            line.add(columns.getColumnLabel(column) + "=" + result.getString(column));
          }
        }
        lines.add(line.toString());
      }
    }
  }
}
