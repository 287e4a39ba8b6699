// Results as CSV files that spreadsheets read as data.

import { ApiError } from "../shared/api.js";
import { saveFile } from "../shared/download.js";
import { send } from "./connection.js";

/**
 * @typedef {import("../shared/api.js").Column} Column
 * @typedef {import("../shared/api.js").Row} Row
 */

/** Without it, Excel does not read UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";
const NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;

/**
 * Where a formula could start. A spreadsheet that is set to another separator does not see our
 * quotes, so that includes what follows a semicolon, a tab or a line break.
 */
const FORMULA_START = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|["\0])*[-=+@－＝＋＠])/g;

/** @param {string} text */
function quote(text) {
  return `"${text.replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}

/** @param {Column[]} columns */
function header(columns) {
  return `${BYTE_ORDER_MARK}${columns.map(({ name }) => quote(name)).join(",")}\r\n`;
}

/**
 * NULL is an empty field, and an empty text has quotes.
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
function lines(columns, rows) {
  /** @type {(value: string | null, index: number) => string} */
  const field = (value, index) => {
    if (value === null) return "";
    return columns[index].kind === "number" && NUMBER.test(value) ? value : quote(value);
  };
  return rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");
}

/** @param {BlobPart[]} parts */
function save(parts) {
  saveFile("result.csv", new Blob(parts, { type: "text/csv" }));
}

/**
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
export function downloadRows(columns, rows) {
  save([header(columns), lines(columns, rows)]);
}

/**
 * Runs a query again without a limit on its rows, and saves them only if they all arrive.
 * @param {string} sql
 */
export async function downloadQuery(sql) {
  /** @type {BlobPart[]} */
  const parts = [];
  /** @type {Column[]} */
  let columns = [];
  /** @type {ApiError | undefined} */
  let failure;
  await send({ sql, download: true }, (line) => {
    if (line.type === "columns") parts.push(header((columns = line.columns)));
    // A browser can move blobs to disk, but not strings.
    if (line.type === "rows") parts.push(new Blob([lines(columns, line.rows)]));
    if (line.type === "error") failure = new ApiError(line);
  });
  if (failure) throw failure;
  save(parts);
}
