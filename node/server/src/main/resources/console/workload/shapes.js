// The ranking of statement shapes.

import { Await, Badge, Bar, Card, Empty, Stat } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { formatCount, formatMillis, formatPercent, plural } from "../shared/format.js";
import { link, openInEditor } from "../shared/navigation.js";
import { html } from "../shared/preact.js";
import { Table } from "../shared/table.js";
import { Facts, figure, More, StatementCell, useListing } from "./listing.js";

/** @typedef {import("./listing.js").Row} Row */

/** @type {import("./listing.js").Column[]} */
const COLUMNS = [
  {
    title: "Statement",
    field: "shape",
    class: "workload-text",
    cell: (row) =>
      html`<${StatementCell} row=${row} text=${row.shape} onClick=${() => showShape(row)}>
        ${Number(row.errors) > 0 && html`<${Badge} tone="bad">${plural(row.errors, "error")}<//>`}
      <//>`,
  },
  {
    ...figure("Total time", "total_ms", formatMillis),
    cell: (row) => html`<${Share} row=${row} />`,
  },
  figure("Calls", "calls", formatCount),
  figure("Mean", "mean_ms", formatMillis),
  figure("p99", "p99_ms", formatMillis),
  figure("Max", "max_ms", formatMillis),
  figure("Errors", "errors", formatCount),
  figure("Returned", "rows_returned", formatCount),
  figure("Affected", "rows_affected", formatCount),
];

/** @type {import("./listing.js").Source} */
const SOURCE = {
  table: "STATEMENT_SHAPES",
  text: "shape",
  columns: COLUMNS,
  firstOrder: "Total time",
  summary: `SELECT COUNT(*) AS shapes, SUM(calls) AS calls, SUM(errors) AS errors,
    SUM(total_ms) AS total_ms, MIN(first_seen) AS since FROM information_schema.STATEMENT_SHAPES`,
};

/** @param {{ filter: string, resets: number, search: unknown }} props */
export function Shapes({ filter, resets, search }) {
  const { loaded, ordering, showMore } = useListing(SOURCE, filter, resets);

  /** @param {{ rows: Row[], totals: Row }} data */
  const ranking = ({ rows, totals }) =>
    Number(totals.shapes) === 0
      ? html`<${Empty} title="No statements yet">
          Those of clients and of the <a href=${link("query")}>Query page</a> appear here.
        <//>`
      : html`<${Table}
            label="Statement shapes"
            columns=${COLUMNS}
            rows=${rows.map((row) => ({ ...row, all_ms: totals.total_ms }))}
            rowKey=${(/** @type {Row} */ row) => JSON.stringify([row.digest, row.db, row.user])}
            ordering=${ordering}
            empty="No shape matches the filter"
          />
          <${More} rows=${rows} onClick=${showMore} />`;

  return html`${loaded.data && html`<${Totals} totals=${loaded.data.totals} />`}
    <${Card}
      title="Statement shapes"
      hint="Statements that differ only in their values count as one. Select one for its details."
      actions=${search}
      flush
    >
      <${Await} from=${loaded}>${ranking}<//>
    <//>`;
}

/** @param {{ totals: Row }} props */
function Totals({ totals }) {
  const calls = Number(totals.calls);
  const errors = Number(totals.errors);
  if (calls === 0) return null;
  return html`<div class="stats">
    <${Stat} label="Statements" value=${formatCount(calls)} hint=${`since ${totals.since} UTC`} />
    <${Stat}
      label="Total time"
      value=${formatMillis(totals.total_ms)}
      hint=${`${formatMillis(Number(totals.total_ms) / calls)} on average`}
    />
    <${Stat}
      label="Errors"
      value=${formatCount(errors)}
      hint=${`${formatPercent(errors / calls)} of statements`}
      tone=${errors > 0 ? "bad" : undefined}
    />
    <${Stat} label="Shapes" value=${formatCount(totals.shapes)} hint="by user and database" />
  </div>`;
}

/** @param {Row} row */
function shareOf(row) {
  return Math.min(1, Number(row.total_ms) / Number(row.all_ms));
}

/** @param {{ row: Row }} props */
function Share({ row }) {
  const percent = formatPercent(shareOf(row));
  return html`<div class="workload-share">
    <span class="muted">${percent}</span>
    <strong>${formatMillis(row.total_ms)}</strong>
    <${Bar} parts=${[{ value: shareOf(row) }]} total=${1} label=${`${percent} of all time`} />
  </div>`;
}

/** @param {Row} row */
async function showShape(row) {
  const facts = [
    ["Total time", `${formatMillis(row.total_ms)} (${formatPercent(shareOf(row))})`],
    ["Calls", formatCount(row.calls)],
    ["Errors", formatCount(row.errors)],
    ["Mean", formatMillis(row.mean_ms)],
    ["Min", formatMillis(row.min_ms)],
    ["Median", formatMillis(row.p50_ms)],
    ["p95", formatMillis(row.p95_ms)],
    ["p99", formatMillis(row.p99_ms)],
    ["Max", formatMillis(row.max_ms)],
    ["Rows returned", formatCount(row.rows_returned)],
    ["Rows affected", formatCount(row.rows_affected)],
    ["User", row.user],
    ["Database", row.db],
    ["First seen (UTC)", row.first_seen],
    ["Last seen (UTC)", row.last_seen],
    ["Digest", row.digest],
  ];
  const shape = row.shape ?? "";
  const standsForMany = /^\([a-z ]+\)$/.test(shape);
  const edit = await showDialog({
    title: "Statement shape",
    body: html`<pre class="code workload-code">${shape}</pre>
      <${Facts} facts=${facts} />`,
    action: standsForMany ? undefined : "Open in the editor",
  });
  if (edit) openInEditor(shape, row.db);
}
