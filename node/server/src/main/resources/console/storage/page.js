import { Await, Card, Empty, Page } from "../shared/components.js";
import { formatBytes, formatCount, plural } from "../shared/format.js";
import { Freshness } from "../shared/freshness.js";
import { useLoad } from "../shared/load.js";
import { link } from "../shared/navigation.js";
import { html, useState } from "../shared/preact.js";
import { Table } from "../shared/table.js";
import { Activity, MissingNotice, RATIO_MEANING, Totals, formatRatio, typeOf } from "./figures.js";
import { Indexes } from "./indexes.js";
import { REFRESH_MILLIS, loadTables } from "./listings.js";
import { TablePage } from "./table-page.js";

/**
 * @typedef {import("./listings.js").StoredTable} StoredTable
 * @typedef {import("../shared/table.js").TableColumn<StoredTable>} Column
 */

/**
 * @param {string} title
 * @param {string} figure
 * @param {(value: number) => string} format
 * @param {(table: StoredTable) => boolean} [applies]
 * @returns {Column}
 */
function figureColumn(title, figure, format, applies = () => true) {
  return {
    title,
    numeric: true,
    sortBy: (table) => (applies(table) ? table.figures[figure] : -1),
    cell: (table) => (applies(table) ? format(table.figures[figure]) : "–"),
  };
}

/** @param {StoredTable} table */
const isColumnstore = ({ rowstore }) => !rowstore;

/** @type {Column[]} */
const COLUMNS = [
  {
    title: "Table",
    sortBy: ({ database, name }) => `${database}.${name}`,
    cell: (table) => {
      const { database, name } = table;
      return html`<a class="storage-name" href=${link("storage", { database, table: name })}
          ><span class="muted">${database}.</span>${name}</a
        ><${Activity} table=${table} />`;
    },
  },
  figureColumn("Rows", "table_rows", formatCount),
  figureColumn("On disk", "disk_use", formatBytes, isColumnstore),
  {
    title: "Compression",
    numeric: true,
    sortBy: ({ figures }) => figures.uncompressed_size / figures.compressed_size || 0,
    cell: ({ figures }) => formatRatio(figures.uncompressed_size, figures.compressed_size),
  },
  figureColumn("In memory", "memory_use", formatBytes),
  figureColumn("Buffered rows", "rows_in_memory", formatCount, isColumnstore),
  figureColumn("Deleted rows", "dead_rows", formatCount),
  figureColumn("Segments", "segments", formatCount, isColumnstore),
  { title: "Type", sortBy: typeOf, cell: typeOf },
];

/** @param {{ parameters: URLSearchParams }} props */
export function StoragePage({ parameters }) {
  const [search, setSearch] = useState("");
  const database = parameters.get("database");
  const name = parameters.get("table");
  return database !== null && name !== null
    ? html`<${TablePage} key=${String(parameters)} database=${database} name=${name} />`
    : html`<${AllTables} search=${search} onSearch=${setSearch} />`;
}

/** @param {{ search: string, onSearch: (text: string) => void }} props */
function AllTables({ search, onSearch }) {
  const loaded = useLoad((signal) => loadTables(signal), [], REFRESH_MILLIS);

  /** @param {StoredTable[]} all */
  function content(all) {
    if (all.length === 0) {
      return html`<div class="card">
        <${Empty} title="No tables">
          A table is listed here if you have a privilege on it, or PROCESS.
        <//>
      </div>`;
    }
    const wanted = search.trim().toLowerCase();
    const tables = all.filter((table) =>
      `${table.database}.${table.name}`.toLowerCase().includes(wanted),
    );
    return html`<${MissingNotice} tables=${all} />
      <${Totals} tables=${all} />
      <${Card}
        title=${(wanted ? `${formatCount(tables.length)} of ` : "") + plural(all.length, "table")}
        hint=${RATIO_MEANING}
        actions=${html`<input
          type="search"
          aria-label="Find a table"
          placeholder="Find a table"
          value=${search}
          onInput=${(/** @type {{ target: HTMLInputElement }} */ { target }) => onSearch(target.value)}
        />`}
        flush
      >
        <${Table}
          label="Tables"
          columns=${COLUMNS}
          rows=${tables}
          rowKey=${(/** @type {StoredTable} */ table) => table.key}
          empty="No table has such a name"
          pageSize=${20}
        />
      <//>
      <${Indexes} tables=${tables} named />`;
  }

  return html`<${Page}
    title="Storage"
    hint="Sizes are those of one copy of each partition, without its log."
    actions=${html`<${Freshness} of=${loaded} />`}
  >
    <${Await} from=${loaded}>${content}<//>
  <//>`;
}
