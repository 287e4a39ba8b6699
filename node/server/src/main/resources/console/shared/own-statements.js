// Marks the statements that a page runs for itself, so that it need not list them as running.

import { session } from "./api.js";

const MARK = `/* console ${Math.random().toString(36).slice(2)} */`;

/**
 * The mark follows the first word, since a comment before a statement is no part of it.
 * @param {string} sql
 */
export function marked(sql) {
  return sql.replace(/\w+/, `$& ${MARK}`);
}

/** @param {Record<string, string | null>} process a row of a process list */
export function isOwnStatement({ info, user }) {
  return user === session.value?.user && (info?.includes(MARK) ?? false);
}
