// The slow-statement log, and its settings.

import { Await, Badge, Button, Card, Empty, Notice } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { formatCount, formatMillis } from "../shared/format.js";
import { openInEditor } from "../shared/navigation.js";
import { html } from "../shared/preact.js";
import { Table } from "../shared/table.js";
import { Facts, figure, More, StatementCell, useListing } from "./listing.js";

/** @typedef {import("./listing.js").Row} Row */

const MAX_SECONDS = 365 * 24 * 3600;

/** @type {import("./listing.js").Column[]} */
const COLUMNS = [
  {
    title: "Statement",
    field: "sql_text",
    class: "workload-text",
    cell: (row) =>
      html`<${StatementCell} row=${row} text=${row.sql_text} onClick=${() => showRun(row)}>
        ${row.error_code && html`<${Badge} tone="bad">Error ${row.error_code}<//>`}
      <//>`,
  },
  figure("Time", "time_ms", formatMillis),
  { ...figure("Ended (UTC)", "ended", toTheSecond), sortBy: (row) => row.ended ?? "" },
  figure("Returned", "rows_returned", formatCount),
  figure("Affected", "rows_affected", formatCount),
  {
    title: "Action",
    field: "sql_text",
    numeric: true,
    cell: (row) =>
      row.is_complete === "1"
        ? html`<${Button} small onClick=${() => edit(row)}>Open in the editor<//>`
        : html`<span class="muted">Not kept in full</span>`,
  },
];

/** @type {import("./listing.js").Source} */
const SOURCE = {
  table: "SLOW_STATEMENTS",
  text: "sql_text",
  columns: COLUMNS,
  firstOrder: "Ended (UTC)",
  summary: "SELECT @@global.slow_query_log AS enabled, @@global.long_query_time AS seconds",
};

/**
 * @param {{ filter: string, resets: number, search: unknown,
 *   change: (sql: string) => void }} props
 */
export function SlowStatements({ filter, resets, search, change }) {
  const { loaded, ordering, showMore } = useListing(SOURCE, filter, resets);
  const settings = loaded.data?.totals;
  const threshold = formatMillis(1000 * Number(settings?.seconds));

  /** @param {{ rows: Row[] }} data */
  const log = ({ rows }) =>
    rows.length === 0 && !filter.trim()
      ? html`<${Empty} title="No slow statements">A lower threshold catches more of them.<//>`
      : html`<${Table}
            label="Slow statements"
            columns=${COLUMNS}
            rows=${rows}
            rowKey=${(/** @type {Row} */ row) => `${row.ended} ${row.connection_id}`}
            ordering=${ordering}
            empty="No statement matches the filter"
          />
          <${More} rows=${rows} onClick=${showMore} />`;

  return html`<${Card}
    title="Slow statements"
    hint=${settings && `The latest that took longer than ${threshold}, or their session's own threshold.`}
    actions=${html`${search}
      <${Button} disabled=${!settings} onClick=${() => settings && editSettings(settings, change)}>
        Settings
      <//>`}
    flush
  >
    ${settings?.enabled === "0" && html`<${Notice} tone="warn">The log is switched off.<//>`}
    <${Await} from=${loaded}>${log}<//>
  <//>`;
}

/** @param {string | null} timestamp */
function toTheSecond(timestamp) {
  return timestamp?.split(".")[0] ?? null;
}

/** @param {Row} row */
function edit(row) {
  openInEditor(row.sql_text ?? "", row.db);
}

/** @param {Row} row */
async function showRun(row) {
  const complete = row.is_complete === "1";
  const facts = [
    ["Time", formatMillis(row.time_ms)],
    ["Ended (UTC)", toTheSecond(row.ended)],
    ["Rows returned", formatCount(row.rows_returned)],
    ["Rows affected", formatCount(row.rows_affected)],
    ["Error", row.error_code],
    ["User", row.user],
    ["Database", row.db],
    ["Client", row.host],
    ["Aggregator", row.aggregator],
    ["Connection", row.connection_id],
    ["Digest", row.digest],
  ];
  const confirmed = await showDialog({
    title: "Slow statement",
    body: html`<pre class="code workload-code">${row.sql_text}</pre>
      ${
        !complete &&
        html`<${Notice}>The text is cut short, or lacks values that might be secret.<//>`
      }
      <${Facts} facts=${facts} />`,
    action: complete ? "Open in the editor" : undefined,
  });
  if (confirmed) edit(row);
}

/**
 * @param {Row} settings
 * @param {(sql: string) => void} change
 */
async function editSettings(settings, change) {
  let enabled = settings.enabled === "1";
  let seconds = Number(settings.seconds);
  /** @typedef {{ currentTarget: HTMLInputElement }} Input */
  const confirmed = await showDialog({
    title: "Slow-statement log",
    body: html`<label class="row">
        <input
          type="checkbox"
          checked=${enabled}
          onInput=${(/** @type {Input} */ event) => (enabled = event.currentTarget.checked)}
        />
        Log slow statements
      </label>
      <label class="row">
        Threshold in seconds
        <input
          type="number"
          required
          min="0"
          max=${MAX_SECONDS}
          step="any"
          value=${seconds}
          onInput=${(/** @type {Input} */ event) => (seconds = event.currentTarget.valueAsNumber)}
        />
      </label>
      <p class="muted">This holds for the whole cluster, and needs SYSTEM_VARIABLES_ADMIN.</p>`,
    action: "Save",
  });
  if (confirmed) change(`SET GLOBAL slow_query_log = ${enabled}, long_query_time = ${seconds}`);
}
