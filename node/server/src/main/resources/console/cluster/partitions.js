// The databases, and where the copies of one's partitions are.

import { Await, Badge, Bar, Card, Empty, Segments } from "../shared/components.js";
import { formatCount, plural } from "../shared/format.js";
import { useLoad } from "../shared/load.js";
import { html, useState } from "../shared/preact.js";
import { Table } from "../shared/table.js";
import { CopyBadge, CopyMap } from "./copy-map.js";
import { REFRESH_MILLIS, addressOf, loadCopies } from "./listings.js";

/**
 * @typedef {import("./listings.js").Row} Row
 * @typedef {import("./listings.js").Placement} Placement
 * @typedef {import("../shared/components.js").Tone} Tone
 */

/** @type {Record<string, Tone>} */
const PARTITION_TONES = {
  healthy: "good",
  moving: "info",
  creating: "info",
  under_replicated: "warn",
  read_only: "bad",
  unavailable: "bad",
};

/** @param {{ from: import("../shared/load.js").Loaded<Placement> }} props */
export function Partitions({ from }) {
  const [chosen, choose] = useState("");
  const [view, setView] = useState("map");
  const databases = from.data?.databases ?? [];
  const shown = databases.find((row) => row.database_name === chosen) ?? databases.at(0);
  const name = shown?.database_name;

  return html`<${Card} title="Partitions" flush>
    <${Await} from=${from}>
      ${() =>
        name
          ? html`<${Databases} databases=${databases} shown=${name} onChoose=${choose} />
              <div class="heading cluster-copies-heading">
                <h3>Copies of ${name}</h3>
                <${Segments}
                  label="View"
                  options=${[
                    ["map", "By leaf"],
                    ["list", "By partition"],
                  ]}
                  value=${view}
                  onChange=${setView}
                />
              </div>
              <${Copies} key=${name} database=${name} view=${view} />`
          : html`<${Empty} title="No databases">
              A database is listed here if you have a privilege on all of its tables, or PROCESS.
            <//>`}
    <//>
  <//>`;
}

/** @param {{ databases: Row[], shown: string, onChoose: (name: string) => void }} props */
function Databases({ databases, shown, onChoose }) {
  /** @type {import("../shared/table.js").TableColumn<Row>[]} */
  const columns = [
    {
      title: "Database",
      sortBy: (row) => String(row.database_name),
      cell: ({ database_name: name }) =>
        html`<button
          type="button"
          class="cluster-choice"
          aria-pressed=${name === shown}
          onClick=${() => onChoose(String(name))}
        >
          ${name}
        </button>`,
    },
    {
      title: "Health",
      sortBy: (row) => Number(row.healthy) / Number(row.partitions),
      cell: (row) => html`<${Health} database=${row} />`,
    },
    { title: "Partitions", numeric: true, cell: (row) => formatCount(row.partitions) },
    { title: "Copies of each", numeric: true, cell: (row) => row.replicas },
    { title: "Needed to write", numeric: true, cell: (row) => row.min_in_sync },
    { title: "Balanced", cell: (row) => (row.balanced === "1" ? "Yes" : "No") },
  ];
  return html`<${Table}
    label="Databases"
    columns=${columns}
    rows=${databases}
    rowKey=${(/** @type {Row} */ row) => row.database_name}
    pageSize=${10}
  />`;
}

/** @param {{ database: Row }} props */
function Health({ database }) {
  const parts = Object.entries(PARTITION_TONES)
    .map(([state, tone]) => ({ state, tone, value: Number(database[state]) }))
    .filter(({ value }) => value > 0);
  const words = parts.map(({ state, value }) => `${formatCount(value)} ${state.replace("_", "-")}`);
  return html`<div class="cluster-health">
    <${Bar} parts=${parts} label=${words.join(", ")} />
    ${parts.map(({ tone }, index) => html`<${Badge} tone=${tone}>${words[index]}<//>`)}
  </div>`;
}

/** @param {{ database: string, view: string }} props */
function Copies({ database, view }) {
  const copies = useLoad((signal) => loadCopies(database, signal), [database], REFRESH_MILLIS);
  return html`<${Await} from=${copies}>
    ${(/** @type {Row[]} */ rows) => html`<${view === "map" ? CopyMap : CopyList} copies=${rows} />`}
  <//>`;
}

/** @param {{ copies: Row[] }} props */
function CopyList({ copies }) {
  /** @type {(role: string) => (partition: Row[]) => object} */
  const inRole = (role) => (partition) =>
    partition
      .filter((copy) => copy.role === role)
      .map(
        (copy) =>
          html`<span class="cluster-copy">
            <span class="mono">${addressOf(copy)}</span> <${CopyBadge} copy=${copy} />
          </span>`,
      );
  /** @type {import("../shared/table.js").TableColumn<Row[]>[]} */
  const columns = [
    {
      title: "Partition",
      sortBy: ([first]) => Number(first.ordinal),
      cell: ([first]) => first.ordinal,
    },
    {
      title: "State",
      sortBy: ([first]) => -Object.keys(PARTITION_TONES).indexOf(String(first.partition_state)),
      cell: ([{ partition_state: state }]) =>
        html`<${Badge} tone=${PARTITION_TONES[String(state)]}>${state?.replace("_", "-")}<//>`,
    },
    { title: "Primary", sortBy: ([first]) => addressOf(first), cell: inRole("primary") },
    { title: "Followers", cell: inRole("follower") },
  ];
  const partitions = [...Map.groupBy(copies, ({ ordinal }) => ordinal).values()];
  return html`<${Table}
    label=${plural(partitions.length, "partition")}
    columns=${columns}
    rows=${partitions}
    pageSize=${16}
  />`;
}
