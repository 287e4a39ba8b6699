// What the Storage page asks the database.

import { query, script } from "../shared/api.js";
import { quoteText } from "../shared/sql.js";

/**
 * @typedef {object} StoredTable
 * @property {string} database
 * @property {string} name
 * @property {string} key
 * @property {boolean} rowstore
 * @property {Record<string, number>} figures the columns of TABLE_STORAGE
 *
 * @typedef {object} StoredColumn
 * @property {string} name
 * @property {string} type
 * @property {number} bytes
 * @property {number} plainBytes
 * @property {number} rows
 * @property {{ name: string, rows: number }[]} encodings the most used first
 */

export const REFRESH_MILLIS = 3000;

/**
 * @param {string} database
 * @param {string} table
 */
function about(database, table) {
  return `WHERE table_schema = ${quoteText(database)} AND table_name = ${quoteText(table)}`;
}

/**
 * @param {AbortSignal} signal
 * @param {{ database: string, name: string }} [only]
 * @returns {Promise<StoredTable[]>} the largest first
 */
export async function loadTables(signal, only) {
  const rows = await query(
    `SELECT * FROM information_schema.TABLE_STORAGE ${only ? about(only.database, only.name) : ""}
     ORDER BY disk_use + memory_use DESC, table_schema, table_name`,
    { signal },
  );
  return rows.map(({ table_schema, table_name, storage_type, ...figures }) => ({
    database: String(table_schema),
    name: String(table_name),
    key: JSON.stringify([table_schema, table_name]),
    rowstore: storage_type === "INMEMORY_ROWSTORE",
    figures: Object.fromEntries(Object.entries(figures).map(([key, cell]) => [key, Number(cell)])),
  }));
}

/**
 * @param {StoredTable} table
 * @param {AbortSignal} signal
 * @returns {Promise<StoredColumn[]>}
 */
export async function loadColumns({ database, name }, signal) {
  const [columns, stored] = await script(
    `SELECT column_name, column_type FROM information_schema.COLUMNS ${about(database, name)}
     ORDER BY ordinal_position;
     SELECT * FROM information_schema.COLUMN_STORAGE ${about(database, name)}
     ORDER BY rows_count DESC`,
    { signal },
  );
  const types = new Map(columns.map((row) => [row.column_name, row.column_type]));
  return [...Map.groupBy(stored, (row) => row.column_name).values()]
    .sort(([a], [b]) => Number(a.ordinal_position) - Number(b.ordinal_position))
    .map((parts) => {
      /** @param {string} column */
      const sum = (column) => parts.reduce((total, row) => total + Number(row[column]), 0);
      return {
        name: String(parts[0].column_name),
        type: types.get(parts[0].column_name) ?? "",
        bytes: sum("compressed_size"),
        plainBytes: sum("uncompressed_size"),
        rows: sum("rows_count"),
        encodings: parts.map((row) => ({
          name: String(row.encoding),
          rows: Number(row.rows_count),
        })),
      };
    });
}
