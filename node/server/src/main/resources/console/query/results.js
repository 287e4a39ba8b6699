// What the last run gave.

import {
  Badge,
  Button,
  Empty,
  ErrorNotice,
  Loading,
  Notice,
  Segments,
} from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { formatCount, formatMillis, plural } from "../shared/format.js";
import { html, useEffect, useState } from "../shared/preact.js";
import { useStore } from "../shared/store.js";
import { ResultChart } from "./chart.js";
import { connection } from "./connection.js";
import { downloadQuery, downloadRows } from "./csv.js";
import { Grid } from "./grid.js";
import { wasCancelled } from "./runs.js";

/**
 * @typedef {import("./runs.js").Run} Run
 * @typedef {import("./runs.js").Result} Result
 */

const MAX_MESSAGES = 500;
const MAX_SHOWN_CHARACTERS = 200;

/** @param {{ run: Run, place?: import("../shared/preact.js").Content }} props `place` is the error's */
export function Results({ run, place }) {
  const [chosen, setChosen] = useState(/** @type {number | undefined} */ (undefined));
  const [chosenView, setView] = useState("table");
  const { results, failure } = run;
  const sets = results.filter(({ columns }) => columns);
  const index = chosen ?? sets.length - 1;
  const result = sets.at(index);
  const view = result ? chosenView : "messages";
  const warnings = results.reduce((sum, { done }) => sum + (done?.warnings.length ?? 0), 0);

  // The server counts lines from the statement, and the place from the top of the editor.
  const message = place ? failure?.message.replace(/ at line \d+$/, "") : failure?.message;
  const problem =
    failure &&
    html`<${Notice} tone=${wasCancelled(failure) ? "warn" : "bad"}>
      ${failure.code ? html`<strong>Error ${failure.code}</strong>${" "}` : null}${message}${" "}${place}
    <//>`;
  if (results.length === 0) return problem ?? html`<${Running} since=${run.started} />`;

  const messages = html`Messages${warnings > 0 && html` <${Badge} tone="warn">${plural(warnings, "warning")}<//>`}`;
  const views = [
    ...(result
      ? [
          ["table", "Table"],
          ["chart", "Chart"],
        ]
      : []),
    ["messages", messages],
  ];
  const Shown = view === "chart" ? ResultChart : Grid;
  return html`${problem}
    <div class="row query-bar">
      <${Segments} label="View" options=${views} value=${view} onChange=${setView} />
      ${
        sets.length > 1 &&
        view !== "messages" &&
        html`<select
          aria-label="Result"
          value=${index}
          onChange=${(/** @type {{ target: HTMLSelectElement }} */ { target }) => setChosen(Number(target.value))}
        >
          ${sets.map(({ sql }, at) => html`<option value=${at}>${at + 1} of ${sets.length}: ${sql.slice(0, 60)}</option>`)}
        </select>`
      }
      <span class="muted query-status" role="status">
        ${!run.ended && html`<span class="spinner" />`}
        ${result && view !== "messages" ? summary(result) : plural(results.length, "statement")}
      </span>
      ${result?.done && view !== "messages" && html`<${Download} run=${run} result=${result} />`}
    </div>
    ${
      result && view !== "messages"
        ? html`<${Shown} key=${index} columns=${result.columns} rows=${result.rows} />`
        : html`<${Messages} results=${results} />`
    }
    ${view === "table" && result?.done?.rowCount === 0 && html`<${Empty} title="No rows" />`}`;
}

/** @param {Result} result */
function summary({ columns, rows, done }) {
  if (!done) return `${plural(rows.length, "row")}, incomplete`;
  const count = columns
    ? plural(rows.length, "row")
    : `${plural(done.affectedRows, "row")} affected`;
  return `${done.truncated ? "First " : ""}${count} · ${formatMillis(done.millis)}`;
}

/** @param {{ since: number }} props */
function Running({ since }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.round((Date.now() - since) / 1000)), 1000);
    return () => clearInterval(timer);
  }, [since]);
  return html`<${Loading}
    label=${seconds > 0 ? `Running for ${formatMillis(seconds * 1000)}` : "Running"}
  />`;
}

/** @param {{ results: Result[] }} props */
function Messages({ results }) {
  const warned = results.filter(({ done }) => done?.warnings.length);
  const many = results.length > MAX_MESSAGES;
  const shown = many
    ? [...new Set([...warned.slice(0, MAX_MESSAGES), ...results.slice(-10)])]
    : results;
  return html`<ol class="query-messages" tabindex="0" aria-label="Messages">
    ${many && html`<li class="muted">Only statements with warnings and the last ones are listed.</li>`}
    ${shown.map(
      (result) =>
        html`<li>
          <code>${result.sql.slice(0, MAX_SHOWN_CHARACTERS)}</code>
          <span class="muted">${summary(result)}</span>
          ${result.done?.info && html`<p class="muted">${result.done.info}</p>`}
          ${result.done?.warnings.map(
            ({ level, code, message }) =>
              html`<p><${Badge} tone="warn">${level} ${code}<//> ${message}</p>`,
          )}
        </li>`,
    )}
  </ol>`;
}

/** @param {{ run: Run, result: Result }} props */
function Download({ run, result }) {
  const { busy, database } = useStore(connection);
  const { sql, columns = [], rows, done } = result;

  async function download() {
    if (!done?.truncated) return downloadRows(columns, rows);
    // After another statement or in another database, the same text could mean other rows.
    const repeatable = result === run.results.at(-1) && database === run.database;
    const firstRows = `Download ${formatCount(rows.length)} rows`;
    const confirmed = await showDialog({
      title: `The table has only the first ${plural(rows.length, "row")}`,
      body: repeatable
        ? "The query will run again to fetch all of its rows."
        : "To download all of its rows, run this query by itself.",
      action: repeatable ? "Download all rows" : firstRows,
    });
    if (!confirmed) return;
    if (!repeatable) return downloadRows(columns, rows);
    await downloadQuery(sql).catch(async (error) => {
      const settled = await showDialog({
        title: "Nothing was downloaded",
        body: html`<${ErrorNotice} error=${error} />`,
        action: firstRows,
      });
      if (settled) downloadRows(columns, rows);
    });
  }
  return html`<${Button}
    small
    icon="download"
    title="Download as CSV"
    disabled=${busy}
    onClick=${download}
    >CSV<//
  >`;
}
