// Listings that the server filters, sorts and cuts, as they can have thousands of long rows.

import { script } from "../shared/api.js";
import { Button } from "../shared/components.js";
import { formatCount } from "../shared/format.js";
import { useLoad } from "../shared/load.js";
import { html, useEffect, useRef, useState } from "../shared/preact.js";
import { quoteName, quoteText } from "../shared/sql.js";

/**
 * @typedef {import("../shared/api.js").NamedRow} Row
 * @typedef {import("../shared/table.js").TableColumn<Row> & { field: string }} Column
 * @typedef {object} Source
 * @property {string} table of information_schema
 * @property {string} text the column with the statement, which the filter searches
 * @property {Column[]} columns
 * @property {string} firstOrder the title of a column
 * @property {string} summary a query that gives one row
 */

const REFRESH_MILLIS = 5000;
const TYPING_MILLIS = 200;
const PAGE_ROWS = 50;

/**
 * @param {Source} source
 * @param {string} filter
 * @param {number} resets loads again when it changes
 */
export function useListing({ table, text, columns, firstOrder, summary }, filter, resets) {
  const ordering = useState({ title: firstOrder, descending: true });
  const [limit, setLimit] = useState(PAGE_ROWS);
  const [{ title, descending }] = ordering;
  const field = columns.find((column) => column.title === title)?.field ?? text;

  const sql = `SELECT *, COUNT(*) OVER () AS matches FROM ${quoteName("information_schema", table)}
    WHERE LOCATE(LOWER(${quoteText(filter.trim())}),
      LOWER(CONCAT_WS(' ', ${quoteName(text)}, db, user, digest))) > 0
    ORDER BY ${quoteName(field)} ${descending ? "DESC" : "ASC"}, digest, db, user LIMIT ${limit};
    ${summary}`;
  const loaded = useLoad(
    async (signal) => {
      const [rows, [totals]] = await script(sql, { signal });
      return { rows, totals };
    },
    [],
    REFRESH_MILLIS,
  );

  // Unlike a change of useLoad's inputs, this leaves the old rows in view meanwhile.
  const mounted = useRef(false);
  useEffect(() => {
    const timer = mounted.current ? setTimeout(loaded.reload, TYPING_MILLIS) : undefined;
    mounted.current = true;
    return () => clearTimeout(timer);
  }, [sql, resets]);

  return { loaded, ordering, showMore: () => setLimit(limit + PAGE_ROWS) };
}

/**
 * @param {string} title
 * @param {string} field
 * @param {(cell: string | null) => import("../shared/preact.js").Content} format
 * @returns {Column}
 */
export function figure(title, field, format) {
  return {
    title,
    field,
    numeric: true,
    cell: (row) => format(row[field]),
    sortBy: (row) => Number(row[field]),
  };
}

/** @param {{ rows: Row[], onClick: () => void }} props */
export function More({ rows, onClick }) {
  if (rows.length >= Number(rows[0]?.matches ?? 0)) return null;
  return html`<footer class="row workload-more">
    <span class="muted">${formatCount(rows.length)} of ${formatCount(rows[0].matches)}</span>
    <${Button} small onClick=${onClick}>Show more<//>
  </footer>`;
}

/**
 * The start of a statement, which opens its details, and whose it is.
 * @param {{ row: Row, text: string | null, onClick: () => void, children?: unknown }} props
 */
export function StatementCell({ row, text, onClick, children }) {
  return html`<button type="button" class="workload-statement" onClick=${onClick}>
      <code>${text}</code>
    </button>
    <div class="workload-origin muted">
      <span>${[row.user, row.db].filter(Boolean).join(" · ")}</span>${children}
    </div>`;
}

/** @param {{ facts: [string, string | null][] }} props those without a value are left out */
export function Facts({ facts }) {
  return html`<dl class="workload-facts">
    ${facts
      .filter(([, value]) => value !== null)
      .map(
        ([name, value]) =>
          html`<div>
            <dt class="muted">${name}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
  </dl>`;
}
