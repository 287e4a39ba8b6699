import { query } from "./api.js";
import { quoteText } from "./sql.js";

/**
 * How far an index is, in rows summed over `copies` copies of partitions.
 * @typedef {object} Coverage
 * @property {string} name
 * @property {string} condition
 * @property {"complete" | "pending" | "building" | "unknown"} state
 * @property {number} settled the rows that it has and is meant to have
 * @property {number} pending the rows that it has yet to take or to give up
 * @property {number} bytes
 * @property {number} copies
 * @property {string[]} building the leaves that are at work on it
 * @property {string[]} silent the leaves that cannot tell
 */

/**
 * Has the leaves count the rows of a table's indexes.
 * @param {string} database
 * @param {string} table
 * @param {AbortSignal} signal
 * @returns {Promise<Coverage[]>}
 */
export async function loadCoverage(database, table, signal) {
  const rows = await query(
    `SELECT * FROM information_schema.INDEX_COVERAGE
     WHERE table_schema = ${quoteText(database)} AND table_name = ${quoteText(table)}`,
    { signal },
  );
  return [...Map.groupBy(rows, (row) => String(row.index_name))].map(([name, leaves]) => {
    const known = leaves.filter(({ state }) => state !== "unknown");
    /** @param {string} column */
    const sum = (column) => known.reduce((total, row) => total + Number(row[column]), 0);
    /** @param {string} wanted */
    const leavesIn = (wanted) =>
      leaves.filter(({ state }) => state === wanted).map(({ leaf }) => String(leaf));
    const states = /** @type {const} */ (["building", "pending", "complete"]);
    return {
      name,
      condition: String(leaves[0].target),
      state: states.find((state) => leavesIn(state).length > 0) ?? "unknown",
      settled: sum("rows_settled"),
      pending: sum("rows_pending"),
      bytes: sum("bytes"),
      copies: sum("copies"),
      building: leavesIn("building"),
      silent: leavesIn("unknown"),
    };
  });
}
