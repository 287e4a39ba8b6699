// Runs what the user asks for, and keeps the outcome.

import { session } from "../shared/api.js";
import { showPlan } from "../shared/navigation.js";
import { Store } from "../shared/store.js";
import { refreshCatalog } from "./catalog.js";
import { connection, send } from "./connection.js";
import { addToHistory } from "./history.js";

/**
 * @typedef {import("../shared/api.js").Failure} Failure
 * @typedef {import("./statements.js").Excerpt} Excerpt
 *
 * @typedef {object} Result A result set, or a statement without one.
 * @property {string} sql
 * @property {import("../shared/api.js").Column[] | undefined} columns
 * @property {import("../shared/api.js").Row[]} rows
 * @property {import("../shared/api.js").Done} [done] missing while it runs, and if it failed
 *
 * @typedef {object} Run
 * @property {number} id
 * @property {number} started
 * @property {Result[]} results
 * @property {boolean} ended
 * @property {string | null} [database] the one in use at the end
 * @property {Failure} [failure]
 * @property {{ offset: number, length: number }} [blamed] the failure's place in the editor
 */

const CHANGES_NAMES = /\b(create|drop|alter|rename|restore|call|grant|revoke)\b/i;

const INTERRUPTED = 1317;
const SYNTAX = 1064;
const HAS_NO_PLAN = "Only a query, or a statement that changes rows, has a plan.";

export const lastRun = new Store(/** @type {Run | null} */ (null));

// "You are not signed in" is no longer true after signing in.
session.subscribe(() => session.value && lastRun.value?.results.length === 0 && lastRun.set(null));

/** @param {Failure} failure */
export function wasCancelled({ code }) {
  return code === INTERRUPTED;
}

/**
 * @param {Excerpt} script
 * @param {string} prefix put before it, such as PROFILE
 */
async function execute({ text, start }, prefix) {
  /** @type {Run} */
  const run = { id: (lastRun.value?.id ?? 0) + 1, started: Date.now(), results: [], ended: false };
  lastRun.set(run);
  /** @type {Run["blamed"]} */
  let statement;
  /** @type {Result | undefined} */
  let open;
  /** @param {Result["columns"]} columns */
  function begin(columns) {
    const { offset = 0, length = text.length } = statement ?? {};
    /** @type {Result} */
    const result = { sql: text.slice(offset, offset + length), columns, rows: [] };
    run.results.push(result);
    return result;
  }
  /** @param {number} offset */
  const inText = (offset) => Math.max(0, offset - prefix.length);

  /** @param {import("../shared/api.js").Line} line */
  function take(line) {
    if (line.type === "statement") {
      statement = { offset: inText(line.start), length: inText(line.end) - inText(line.start) };
    } else if (line.type === "columns") {
      open = begin(line.columns);
    } else if (line.type === "rows") {
      for (const row of line.rows) open?.rows.push(row);
    } else if (line.type === "done") {
      (open ?? begin(undefined)).done = line;
      open = undefined;
    } else if (line.type === "error") {
      const { position } = line;
      const blamed = position ? { ...position, offset: inText(position.offset) } : statement;
      const refusedByPrefix = prefix && line.code === SYNTAX && position?.offset === prefix.length;
      run.failure = refusedByPrefix ? { message: HAS_NO_PLAN } : line;
      if (blamed && !wasCancelled(line))
        run.blamed = { offset: start + blamed.offset, length: blamed.length };
    }
    lastRun.set(run);
  }

  await send({ sql: prefix + text }, take).catch((failure) => (run.failure = failure));
  run.ended = true;
  run.database = connection.value.database;
  lastRun.set(run);
  if (CHANGES_NAMES.test(text)) refreshCatalog();
  return run;
}

/**
 * Runs the user's own text, which enters the history.
 * @param {Excerpt} script
 */
export async function runScript(script, prefix = "") {
  const { database } = connection.value;
  const run = await execute(script, prefix);
  addToHistory({
    sql: script.text.trim(),
    database,
    time: run.started,
    millis: run.results.reduce((sum, { done }) => sum + (done?.millis ?? 0), 0),
    failed: run.failure !== undefined,
  });
  return run;
}

/**
 * Runs a statement for a control, such as USE. It replaces the results only if it fails.
 * @param {string} sql
 * @returns {Promise<string | null | undefined>} its first cell, if it has one
 */
export async function runQuietly(sql) {
  /** @type {string | null | undefined} */
  let cell;
  /** @type {Failure | undefined} */
  let failure;
  await send({ sql }, (line) => {
    if (line.type === "rows") cell ??= line.rows[0]?.[0];
    if (line.type === "error") failure = line;
  }).catch((error) => (failure = error));
  if (failure) {
    lastRun.set({
      id: (lastRun.value?.id ?? 0) + 1,
      started: 0,
      results: [],
      ended: true,
      failure,
    });
  }
  return cell;
}

/** @param {Excerpt} statement */
export async function profile(statement) {
  const run = await runScript(statement, "PROFILE ");
  const json = run.failure ? null : await runQuietly("SHOW PROFILE JSON");
  if (json) showPlan({ sql: statement.text, database: run.database, json, analyzed: true });
  return run;
}

/** @param {Excerpt} statement */
export async function explain(statement) {
  const earlier = lastRun.value;
  const run = await execute(statement, "EXPLAIN EXTENDED ");
  if (!run.failure) {
    const json = JSON.stringify(run.results[0].rows.map(([line]) => line));
    lastRun.set(earlier);
    showPlan({ sql: statement.text, database: run.database, json, analyzed: false });
  }
  return run;
}
