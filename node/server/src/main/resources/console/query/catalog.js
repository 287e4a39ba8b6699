// The names that the user can see, fetched as they are needed and kept until a refresh.

import { query } from "../shared/api.js";
import { quoteName } from "../shared/sql.js";
import { Store } from "../shared/store.js";

/** Changes with each refresh. */
export const catalogVersion = new Store(0);

/** @type {Map<string, Promise<string[][]>>} */
const answers = new Map();

export function refreshCatalog() {
  answers.clear();
  catalogVersion.set(catalogVersion.value + 1);
}

/**
 * By position, since SHOW names its columns after what it lists.
 * @param {string} sql
 */
function rows(sql) {
  const known = answers.get(sql);
  if (known) return known;
  const answer = query(sql).then((found) => found.map((row) => Object.values(row).map(String)));
  answers.set(sql, answer);
  answer.catch(() => answers.delete(sql));
  return answer;
}

export async function databases() {
  return (await rows("SHOW DATABASES")).map(([name]) => name);
}

/** @param {string} database */
export async function tables(database) {
  const found = await rows(`SHOW FULL TABLES FROM ${quoteName(database)}`);
  return found.map(([name, type]) => ({ name, isView: type === "VIEW" }));
}

/**
 * @param {string} database
 * @param {string} table
 */
export async function columns(database, table) {
  const found = await rows(`SHOW COLUMNS FROM ${quoteName(database, table)}`);
  return found.map(([name, type]) => ({ name, type }));
}

export async function functions() {
  return (await rows("SELECT * FROM information_schema.SQL_FUNCTIONS")).map(([name]) => name);
}

export async function keywords() {
  const found = await rows("SELECT WORD, RESERVED FROM information_schema.KEYWORDS");
  return new Map(found.map(([word, reserved]) => [word, reserved === "1"]));
}

/** Gives a function that spells a name as a person would, with quotes only where it needs them. */
export async function nameSpeller() {
  const reserved = await keywords();
  return (/** @type {string} */ name) =>
    /^[a-z]\w*$/i.test(name) && !reserved.get(name.toUpperCase()) ? name : quoteName(name);
}
