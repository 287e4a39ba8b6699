// What each user ran in this browser.

import { session } from "../shared/api.js";
import { recall, remember } from "../shared/saved.js";
import { Store } from "../shared/store.js";
import { mayHoldSecret } from "./statements.js";

/**
 * @typedef {{ sql: string, database: string | null, time: number, millis: number,
 *   failed: boolean }} Entry
 */

const MAX_ENTRIES = 100;
const MAX_CHARACTERS = 10_000;

/** Changes with the history. */
export const historyVersion = new Store(0);

const key = () => `history.${session.value?.user}`;

/** @returns {Entry[]} the latest first */
export function history() {
  const saved = recall(key());
  return Array.isArray(saved) ? saved : [];
}

/** @param {Entry} entry */
export function addToHistory(entry) {
  if (!session.value || entry.sql.length > MAX_CHARACTERS || mayHoldSecret(entry.sql)) return;
  save([entry, ...history().filter(({ sql }) => sql !== entry.sql)].slice(0, MAX_ENTRIES));
}

export function clearHistory() {
  save(null);
}

/** @param {Entry[] | null} entries */
function save(entries) {
  remember(key(), entries);
  historyVersion.set(historyVersion.value + 1);
}
