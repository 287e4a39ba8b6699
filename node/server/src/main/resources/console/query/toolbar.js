import { Badge, Button, ErrorNotice } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { html, useEffect } from "../shared/preact.js";
import { quoteName } from "../shared/sql.js";
import { useStore } from "../shared/store.js";
import { databases } from "./catalog.js";
import { cancel, connection, lastDatabase } from "./connection.js";
import { runQuietly } from "./runs.js";
import { useCatalog } from "./schema-tree.js";

const SYSTEM_DATABASES = ["information_schema", "mysql", "performance_schema", "sys"];
const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** @param {string} database */
export async function switchDatabase(database) {
  if (database !== connection.value.database) await runQuietly(`USE ${quoteName(database)}`);
}

/**
 * @param {{ ready: boolean, sideOpen: boolean, onToggleSide: () => void, onRun: () => void,
 *   onProfile: () => void, onExplain: () => void }} props
 */
export function Toolbar({ ready, sideOpen, onToggleSide, onRun, onProfile, onExplain }) {
  const { busy, inTransaction } = useStore(connection);
  const disabled = busy || !ready;
  const stop = () =>
    cancel().catch((error) =>
      showDialog({ title: "Not cancelled", body: html`<${ErrorNotice} error=${error} />` }),
    );

  // Run and Cancel are one button, so that it keeps the focus.
  return html`<div class="row query-bar">
    <${Button}
      kind="quiet"
      icon="sidebar"
      title="Schema and history"
      aria-controls="query-side"
      aria-expanded=${sideOpen}
      onClick=${onToggleSide}
    />
    <${Button}
      kind=${busy ? "danger" : "primary"}
      icon=${busy ? "stop" : "play"}
      title=${busy ? "Stop the statement" : `Run the selection, or everything (${MODIFIER}+Enter)`}
      data-run
      disabled=${!ready}
      onClick=${busy ? stop : onRun}
    >
      ${busy ? "Cancel" : "Run"}
    <//>
    <${Button}
      title=${`Run the statement at the cursor, and show where its time went (${MODIFIER}+Shift+Enter)`}
      disabled=${disabled}
      onClick=${onProfile}
      >Profile<//
    >
    <${Button}
      title="Show the plan of the statement at the cursor, without running it"
      disabled=${disabled}
      onClick=${onExplain}
      >Explain<//
    >
    <div class="row query-session">
      ${
        inTransaction &&
        html`<${Badge} tone="warn">Transaction open<//>
          <${Button} small disabled=${busy} onClick=${() => runQuietly("COMMIT")}>Commit<//>
          <${Button} small disabled=${busy} onClick=${() => runQuietly("ROLLBACK")}>Roll back<//>`
      }
      <${DatabasePicker} />
    </div>
  </div>`;
}

function DatabasePicker() {
  const { busy, database } = useStore(connection);
  const { data } = useCatalog(databases);
  const names = data ?? [];

  // A visit starts in the last database, or in the only one.
  useEffect(() => {
    const own = names.filter((name) => !SYSTEM_DATABASES.includes(name));
    const first =
      names.find((name) => name === lastDatabase()) ?? (own.length === 1 ? own[0] : null);
    const { busy, connectionId, database } = connection.value;
    if (first !== null && !busy && connectionId === undefined && database === null) {
      connection.set({ ...connection.value, database: first });
    }
  }, [data]);

  return html`<select
    aria-label="Database"
    title="Database"
    value=${database ?? ""}
    disabled=${busy}
    onChange=${(/** @type {{ target: HTMLSelectElement }} */ { target }) => switchDatabase(target.value)}
  >
    ${database === null && html`<option value="" disabled>No database</option>`}
    ${[...new Set([...names, database ?? []].flat())].map((name) => html`<option key=${name} value=${name}>${name}</option>`)}
  </select>`;
}
