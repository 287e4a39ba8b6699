// What the Cluster page asks the database.

import { query, script } from "../shared/api.js";
import { marked } from "../shared/own-statements.js";
import { quoteText } from "../shared/sql.js";

/**
 * @typedef {import("../shared/api.js").NamedRow} Row
 * @typedef {{ address: string, common: Row, aggregator?: Row, leaf?: Row }} ClusterNode a process,
 *   with its row in the listing of each of its roles, and in `common` either of those
 * @typedef {{ databases: Row[], unsettled: Row[] }} Placement `unsettled` has the copies of the
 *   partitions that are not healthy, and those that are about to become primaries
 */

export const REFRESH_MILLIS = 2000;

const COPIES = `SELECT database_name, ordinal, host, port, role, state, leaving, taking_over,
  partition_state, log_position FROM information_schema.DATABASE_PARTITIONS`;

/** @param {Row} row */
export function addressOf({ host, port }) {
  return host?.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

/**
 * @param {string} a
 * @param {string} b
 */
export function byName(a, b) {
  return a.localeCompare(b, "en", { numeric: true });
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<ClusterNode[]>}
 */
export async function loadNodes(signal) {
  const [aggregators, leaves] = await script(
    ["AGGREGATORS", "LEAVES"]
      .map((table) => marked(`SELECT * FROM information_schema.${table}`))
      .join(";"),
    { signal },
  );
  return [...Map.groupBy([...aggregators, ...leaves], ({ id }) => id).values()]
    .map((rows) => ({
      address: addressOf(rows[0]),
      common: rows[rows.length - 1],
      aggregator: rows.find((row) => "leader" in row),
      leaf: rows.find((row) => "primaries" in row),
    }))
    .sort((a, b) => Number(!a.aggregator) - Number(!b.aggregator) || byName(a.address, b.address));
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Placement>}
 */
export async function loadPlacement(signal) {
  const [databases, unsettled] = await script(
    `${marked("SELECT * FROM information_schema.DATABASE_REDUNDANCY ORDER BY database_name")};
     ${marked(COPIES)} WHERE partition_state <> 'healthy' OR taking_over`,
    { signal },
  );
  return { databases, unsettled };
}

/**
 * @param {string} database
 * @param {AbortSignal} signal
 */
export function loadCopies(database, signal) {
  return query(`${marked(COPIES)} WHERE database_name = ${quoteText(database)} ORDER BY ordinal`, {
    signal,
  });
}

/** @param {AbortSignal} [signal] */
export function loadProcesses(signal) {
  return query(marked("SELECT * FROM information_schema.CLUSTER_PROCESSLIST ORDER BY time DESC"), {
    signal,
  });
}

/** @param {AbortSignal} signal */
export function loadUnfinishedIndexes(signal) {
  return query(
    marked(`SELECT DISTINCT table_schema, table_name, index_name, comment
      FROM information_schema.STATISTICS WHERE comment <> ''`),
    { signal },
  );
}
