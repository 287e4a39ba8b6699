// How one table is stored.

import { Await, Badge, Bar, Card, Empty, Page } from "../shared/components.js";
import { formatBytes, formatCount, formatPercent, plural } from "../shared/format.js";
import { Freshness } from "../shared/freshness.js";
import { useLoad } from "../shared/load.js";
import { html } from "../shared/preact.js";
import { Table } from "../shared/table.js";
import { MissingNotice, RATIO_MEANING, Totals, formatRatio, typeOf } from "./figures.js";
import { Indexes } from "./indexes.js";
import { REFRESH_MILLIS, loadColumns, loadTables } from "./listings.js";

/**
 * @typedef {import("./listings.js").StoredTable} StoredTable
 * @typedef {import("./listings.js").StoredColumn} StoredColumn
 */

/** @param {{ database: string, name: string }} props */
export function TablePage({ database, name }) {
  const loaded = useLoad((signal) => loadTables(signal, { database, name }), [], REFRESH_MILLIS);
  const table = loaded.data?.at(0);

  const content = () =>
    table
      ? html`<${MissingNotice} tables=${[table]} />
          <${Totals} tables=${[table]} />
          ${
            table.rowstore
              ? html`<p class="muted">
                  A rowstore keeps its rows in memory, so it has no segments, encodings or merges.
                </p>`
              : html`<${Columns} table=${table} />`
          }
          <${Indexes} tables=${[table]} />
          ${!table.rowstore && html`<${Upkeep} table=${table} />`}`
      : html`<div class="card">
          <${Empty} title="No such table">It does not exist, or you have no privilege on it.<//>
        </div>`;

  return html`<${Page}
    title=${html`<a href="#storage">Storage</a><span class="muted">${" / "}</span>${database}.${name}`}
    hint=${table && `${typeOf(table)}, in ${table.figures.is_reference ? "every partition and counted once" : plural(table.figures.partitions, "partition")}.`}
    actions=${html`<${Freshness} of=${loaded} />`}
  >
    <${Await} from=${loaded}>${content}<//>
  <//>`;
}

/** @param {{ table: StoredTable }} props */
function Columns({ table }) {
  const loaded = useLoad((signal) => loadColumns(table, signal), [], REFRESH_MILLIS);

  /** @param {StoredColumn[]} rows */
  const content = (rows) =>
    rows.length === 0
      ? html`<${Empty} title="No segments yet">
          Rows are encoded when the row buffer is flushed, which OPTIMIZE TABLE … FLUSH does at
          once.
        <//>`
      : html`<${Table}
          label="Columns"
          columns=${headings(rows.reduce((sum, { bytes }) => sum + bytes, 0))}
          rows=${rows}
          pageSize=${50}
        />`;

  return html`<${Card} title="Columns" hint=${RATIO_MEANING} flush>
    <${Await} from=${loaded}>${content}<//>
  <//>`;
}

/**
 * @param {number} allBytes
 * @returns {import("../shared/table.js").TableColumn<StoredColumn>[]}
 */
function headings(allBytes) {
  return [
    {
      title: "Column",
      sortBy: ({ name }) => name,
      cell: ({ name }) => html`<strong>${name}</strong>`,
    },
    {
      title: "Encodings",
      sortBy: ({ encodings }) => encodings[0].name,
      cell: ({ encodings, rows }) =>
        encodings.map(
          (each) =>
            html`<${Badge} tone="accent" title=${plural(each.rows, "row")}>
                ${each.name}${encodings.length > 1 && ` ${formatPercent(each.rows / rows)}`}<//
              >${" "}`,
        ),
    },
    {
      title: "Compression",
      numeric: true,
      sortBy: ({ plainBytes, bytes }) => plainBytes / bytes,
      cell: ({ plainBytes, bytes }) => formatRatio(plainBytes, bytes),
    },
    {
      title: "Stored",
      numeric: true,
      sortBy: ({ bytes }) => bytes,
      cell: ({ bytes }) => formatBytes(bytes),
    },
    {
      title: "Share of the table",
      cell: ({ bytes }) =>
        html`<${Bar}
          parts=${[{ value: bytes }]}
          total=${allBytes}
          label=${formatPercent(bytes / allBytes)}
        />`,
    },
    {
      title: "Plain",
      numeric: true,
      sortBy: ({ plainBytes }) => plainBytes,
      cell: ({ plainBytes }) => formatBytes(plainBytes),
    },
    {
      title: "Bits a row",
      numeric: true,
      sortBy: ({ bytes, rows }) => bytes / rows,
      cell: ({ bytes, rows }) => ((8 * bytes) / rows).toFixed(2),
    },
    {
      title: "Type",
      cell: ({ type }) => html`<span class="mono muted storage-type" title=${type}>${type}</span>`,
    },
  ];
}

/** @param {{ table: StoredTable }} props */
function Upkeep({ table: { figures } }) {
  /** @type {import("../shared/table.js").TableColumn<string>[]} */
  const columns = [
    { title: "Work", cell: (work) => html`<strong>${work}</strong>` },
    ...["Running", "Pending", "Done"].map((title) => ({
      title,
      numeric: true,
      cell: (/** @type {string} */ work) => formatCount(figures[`${work}_${title}`.toLowerCase()]),
    })),
  ];
  return html`<${Card}
    title="Flushes and merges"
    hint="${plural(figures.segments, "segment")} in ${plural(figures.sorted_runs, "sorted run")}. Work that is done counts from each leaf's start."
    flush
  >
    <${Table} label="Flushes and merges" columns=${columns} rows=${["Flushes", "Merges"]} />
  <//>`;
}
