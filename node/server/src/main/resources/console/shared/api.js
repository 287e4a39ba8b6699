// The node's HTTP API.

import { recall, remember, savedKey } from "./saved.js";
import { Store } from "./store.js";

/**
 * @typedef {{ user: string }} Session
 * @typedef {{ name: string, type: string,
 *   kind: "number" | "text" | "temporal" | "binary" | "json" }} Column
 * @typedef {(string | null)[]} Row
 * @typedef {{ level: string, code: number, message: string }} Warning
 * @typedef {{ offset: number, length: number }} Position
 * @typedef {{ code?: number, message: string, position?: Position }} Failure
 * @typedef {{ rowCount: number, truncated: boolean, affectedRows: number, info: string,
 *   millis: number, warnings: Warning[] }} Done
 * @typedef {{ database: string | null, inTransaction: boolean, connectionId: number }} End
 * @typedef {{ type: "statement", start: number, end: number }
 *   | { type: "columns", columns: Column[] }
 *   | { type: "rows", rows: Row[] }
 *   | { type: "done" } & Done
 *   | { type: "error" } & Failure
 *   | { type: "end" } & End} Line
 * @typedef {{ sql: string, tab?: string, database?: string | null,
 *   download?: boolean, connectionId?: number }} Request
 * @typedef {Record<string, string | null>} NamedRow
 */

const UNAUTHORIZED = 401;
const ACCESS_DENIED = [1044, 1045, 1095, 1142, 1143, 1227];

/** Who is signed in. */
export const session = new Store(/** @type {Session | null} */ (null));

/** For a browser that saves nothing. */
let unsavedToken = "none";

export class ApiError extends Error {
  /** @param {Failure} failure */
  constructor({ code, message }) {
    super(message);
    /** MySQL's error number, if the database refused. */
    this.code = code;
  }
}

/**
 * Whether the user lacks a privilege, which the error's message names.
 * @param {unknown} error
 */
export function isDenied(error) {
  return error instanceof ApiError && ACCESS_DENIED.includes(error.code ?? 0);
}

function currentToken() {
  return String(recall("token") ?? unsavedToken);
}

/**
 * @param {string} name
 * @param {object} body
 * @param {RequestInit} [options]
 */
export async function post(name, body, options) {
  const token = currentToken();
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      "X-Teraleaf-Token": token,
    },
    body: JSON.stringify(body),
    ...options,
  }).catch(() => {
    throw new ApiError({ message: "The server cannot be reached." });
  });
  if (response.ok) return response;
  // A late refusal of an earlier sign-in must not end the next.
  if (response.status === UNAUTHORIZED && token === currentToken()) session.set(null);
  const answer = await response.json().catch(() => null);
  throw new ApiError(answer?.error ?? { message: `The server answered ${response.status}.` });
}

/**
 * @param {string} user
 * @param {string} password
 */
export async function signIn(user, password) {
  const { token, ...opened } = await (await post("sign-in", { user, password })).json();
  unsavedToken = token;
  remember("token", token);
  session.set(opened);
}

/** Continues the session of an earlier visit, if there is one. */
export async function resumeSession() {
  if (recall("token") !== null) session.set(await (await post("session", {})).json());
}

// The browser's tabs share one sign-in.
addEventListener("storage", ({ key }) => {
  if (key !== savedKey("token")) return;
  session.set(null);
  resumeSession().catch(() => {});
});

export async function signOut() {
  await post("sign-out", {});
  remember("token", null);
}

/**
 * Runs SQL and hands over the answer's lines as they arrive, those of a failed statement too.
 * @param {Request} request
 * @param {(line: Line) => void} onLine
 * @param {AbortSignal} [signal]
 */
export async function stream(request, onLine, signal) {
  const { body } = await post("query", request, { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  let ended = false;
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (chunk?.value === undefined) break;
    const texts = chunk.value.split("\n");
    texts[0] = partial + texts[0];
    partial = texts.pop() ?? "";
    for (const text of texts.filter(Boolean)) {
      /** @type {Line} */
      const line = JSON.parse(text);
      ended = line.type === "end";
      onLine(line);
    }
  }
  if (!ended) throw new ApiError({ message: "The connection to the server was lost." });
}

/**
 * Runs statements in a session of their own, apart from the editor's.
 * @param {string} sql
 * @param {{ database?: string | null, signal?: AbortSignal }} [options]
 * @returns {Promise<NamedRow[][]>} the rows of each statement, by lower-case column name
 */
export async function script(sql, { signal, ...options } = {}) {
  /** @type {NamedRow[][]} */
  const results = [];
  /** @type {string[]} */
  let names = [];
  /** @type {Failure | undefined} */
  let failure;
  /** @param {Line} line */
  function collect(line) {
    if (line.type === "statement") results.push([]);
    if (line.type === "columns") names = line.columns.map(({ name }) => name.toLowerCase());
    if (line.type === "error") failure = line;
    if (line.type !== "rows") return;
    for (const row of line.rows) {
      results.at(-1)?.push(Object.fromEntries(names.map((name, index) => [name, row[index]])));
    }
  }
  await stream({ sql, ...options }, collect, signal);
  if (failure) throw new ApiError(failure);
  return results;
}

/**
 * As `script`, for the rows of the last statement.
 * @param {string} sql
 * @param {Parameters<typeof script>[1]} [options]
 */
export async function query(sql, options) {
  return (await script(sql, options)).at(-1) ?? [];
}
