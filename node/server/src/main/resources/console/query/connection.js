// The editor's database session, of which each browser tab has one.

import { post, session, stream } from "../shared/api.js";
import { recall, remember } from "../shared/saved.js";
import { Store } from "../shared/store.js";

/**
 * @typedef {import("../shared/api.js").Line} Line
 * @typedef {{ database: string | null, inTransaction: boolean, busy: boolean,
 *   connectionId?: number }} State
 */

// Not randomUUID, which plain HTTP lacks.
const tab = crypto.getRandomValues(new Uint32Array(4)).join("-");

export const connection = new Store(
  /** @type {State} */ ({ database: null, inTransaction: false, busy: false }),
);

/** @param {Partial<State>} changes */
function update(changes) {
  connection.set({ ...connection.value, ...changes });
}

const databaseKey = () => `database.${session.value?.user}`;

/** The database that this user last worked in. */
export function lastDatabase() {
  return recall(databaseKey());
}

/**
 * @param {{ sql: string, download?: boolean }} request
 * @param {(line: Line) => void} onLine
 */
export async function send(request, onLine) {
  const { database, connectionId } = connection.value;
  update({ busy: true });
  try {
    await stream({ ...request, tab, database, connectionId }, (line) => {
      if (line.type === "end") {
        const { database, inTransaction, connectionId } = line;
        update({ database, inTransaction, connectionId });
        remember(databaseKey(), database);
      }
      onLine(line);
    });
  } finally {
    update({ busy: false });
  }
}

export function cancel() {
  return post("cancel", { tab });
}

// After a new sign-in only a lost transaction is worth an error.
session.subscribe(() => connection.value.inTransaction || update({ connectionId: undefined }));

addEventListener("beforeunload", (event) => {
  if (session.value && connection.value.inTransaction) event.preventDefault();
});

addEventListener("pagehide", () => {
  // If this is lost, the session ends when it has been idle for long enough.
  if (session.value) post("close", { tab }, { keepalive: true }).catch(() => {});
});
