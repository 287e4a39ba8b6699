package io.teraleaf.sql.ast;

import org.jspecify.annotations.Nullable;

/** What a SHOW lists. */
public sealed interface Listing {
  record Databases() implements Listing {}

  record Tables(@Nullable String database, boolean full) implements Listing {}

  record Columns(TableNode table, boolean full) implements Listing {}

  record Indexes(TableNode table) implements Listing {}

  record TableDefinition(TableNode table) implements Listing {}

  record ViewDefinition(TableNode view) implements Listing {}

  record ProcedureDefinition(TableNode procedure) implements Listing {}

  /** Without a database, a listing that needs one is of the current one. */
  record OfSystemTable(SystemListing kind, @Nullable String database) implements Listing {}

  record DatabaseDefinition(String database, boolean ifNotExists) implements Listing {}

  /** The leaves or the aggregators, by the name of their system table. */
  record Nodes(String table) implements Listing {}

  /** Without a database, those of all. */
  record Partitions(@Nullable String database) implements Listing {}

  record Variables(boolean global) implements Listing {}

  record Status(boolean global) implements Listing {}
}
