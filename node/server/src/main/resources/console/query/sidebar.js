import { Button, Empty, Segments } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { formatMillis } from "../shared/format.js";
import { html, useMemo, useState } from "../shared/preact.js";
import { useStore } from "../shared/store.js";
import { refreshCatalog } from "./catalog.js";
import { clearHistory, history, historyVersion } from "./history.js";
import { Samples } from "./samples.js";
import { SchemaTree } from "./schema-tree.js";

/** @typedef {(sql: string, database: string | null) => void} Open */

const TIME = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const MAX_SHOWN_CHARACTERS = 200;

/**
 * @param {{ database: string | null, samples: import("./samples.js").Sample[], onOpen: Open,
 *   onInsert: (text: string) => void }} props
 */
export function Sidebar({ database, samples, onOpen, onInsert }) {
  const [view, setView] = useState("schema");
  const views = [
    ["schema", "Schema"],
    ["history", "History"],
  ];
  if (samples.length > 0) views.push(["samples", "Samples"]);
  return html`<aside class="card query-side" id="query-side" aria-label="Schema and history">
    <div class="query-bar">
      <${Segments} label="Sidebar" options=${views} value=${view} onChange=${setView} />
    </div>
    <div class="query-side-body" hidden=${view !== "schema"}>
      <div class="query-side-title">
        Databases
        <${Button} small kind="quiet" icon="refresh" title="Refresh" onClick=${refreshCatalog} />
      </div>
      <${SchemaTree} current=${database} onOpen=${onOpen} onInsert=${onInsert} />
    </div>
    ${view === "history" && html`<div class="query-side-body"><${History} onOpen=${onOpen} /></div>`}
    ${view === "samples" && html`<div class="query-side-body"><${Samples} samples=${samples} onOpen=${onOpen} /></div>`}
  </aside>`;
}

/** @param {{ onOpen: Open }} props */
function History({ onOpen }) {
  const entries = useMemo(history, [useStore(historyVersion)]);
  if (entries.length === 0) {
    return html`<${Empty} title="No history"
      >What you run is kept in this browser, unless it may hold a password.<//
    >`;
  }
  async function clear() {
    const body = "This removes your statements from this browser.";
    if (await showDialog({ title: "Clear the history?", body, action: "Clear", danger: true }))
      clearHistory();
  }
  return html`<div class="query-side-title">
      In this browser <${Button} small kind="quiet" onClick=${clear}>Clear<//>
    </div>
    <ul class="query-entries">
      ${entries.map(
        ({ sql, database, time, millis, failed }) =>
          html`<li key=${sql}>
            <button type="button" onClick=${() => onOpen(sql, database)}>
              <code>${sql.slice(0, MAX_SHOWN_CHARACTERS)}</code>
              <small class="muted">
                ${`${TIME.format(time)} · `}
                ${failed ? html`<span class="query-failed">failed</span>` : formatMillis(millis)}
              </small>
            </button>
          </li>`,
      )}
    </ul>`;
}
