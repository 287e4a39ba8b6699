import { query } from "../shared/api.js";
import { Button, Notice, Page, Segments } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { hasProcessPrivilege } from "../shared/grants.js";
import { useLoad } from "../shared/load.js";
import { link } from "../shared/navigation.js";
import { html, useState } from "../shared/preact.js";
import { Shapes } from "./shapes.js";
import { SlowStatements } from "./slow.js";

const VIEWS = [
  ["shapes", "Shapes"],
  ["slow", "Slow statements"],
];

/** @param {{ parameters: URLSearchParams }} props */
export function WorkloadPage({ parameters }) {
  const view = parameters.get("view") === "slow" ? "slow" : "shapes";
  const [filter, setFilter] = useState("");
  const [resets, setResets] = useState(0);
  const [failure, setFailure] = useState("");
  const { data: seesAll = true } = useLoad(hasProcessPrivilege, []);

  /** @param {string} sql */
  async function change(sql) {
    setFailure(
      await query(sql).then(
        () => "",
        (error) => error.message,
      ),
    );
    setResets((count) => count + 1);
  }

  async function reset() {
    const confirmed = await showDialog({
      title: "Reset the workload?",
      body: html`<p>
        All aggregators forget the shapes and the slow statements of all users. This needs RELOAD.
      </p>`,
      action: "Reset",
      danger: true,
    });
    if (confirmed) await change("FLUSH WORKLOAD");
  }

  const search = html`<input
    type="search"
    class="workload-filter"
    aria-label="Filter"
    placeholder="Filter by text, user or database"
    value=${filter}
    onInput=${(/** @type {{ currentTarget: HTMLInputElement }} */ event) =>
      setFilter(event.currentTarget.value)}
  />`;

  return html`<${Page}
    title="Workload"
    hint="Where the time goes, on all aggregators since they started or were reset."
    actions=${html`<${Segments}
        label="View"
        options=${VIEWS}
        value=${view}
        onChange=${(/** @type {string} */ view) => (location.hash = link("workload", { view }))}
      />
      <${Button} onClick=${reset}>Reset<//>`}
  >
    ${failure && html`<${Notice} tone="bad">${failure}<//>`}
    ${
      !seesAll &&
      html`<${Notice}
        >These are your own statements. Those of others need the PROCESS privilege.<//
      >`
    }
    <${view === "slow" ? SlowStatements : Shapes} ...${{ filter, resets, search, change }} />
  <//>`;
}
