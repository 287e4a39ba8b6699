package io.teraleaf.core.error;

/** What GET DIAGNOSTICS tells of a condition. SIGNAL can set all but the first. */
public enum ConditionItem {
  RETURNED_SQLSTATE,
  MYSQL_ERRNO,
  MESSAGE_TEXT,
  CLASS_ORIGIN,
  SUBCLASS_ORIGIN,
  CONSTRAINT_CATALOG,
  CONSTRAINT_SCHEMA,
  CONSTRAINT_NAME,
  CATALOG_NAME,
  SCHEMA_NAME,
  TABLE_NAME,
  COLUMN_NAME,
  CURSOR_NAME
}
