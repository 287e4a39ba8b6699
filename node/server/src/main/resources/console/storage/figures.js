// The figures that the list of tables and the page of one both show.

import { Badge, Notice, Stat } from "../shared/components.js";
import { formatBytes, formatCount, plural } from "../shared/format.js";
import { html } from "../shared/preact.js";

/** @typedef {import("./listings.js").StoredTable} StoredTable */

export const RATIO_MEANING =
  "Compression is against plain values: numbers and times at MySQL's widths, text at its length.";

const RATIO = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/**
 * @param {number} plainBytes
 * @param {number} bytes
 */
export function formatRatio(plainBytes, bytes) {
  return bytes > 0 && plainBytes > 0 ? `${RATIO.format(plainBytes / bytes)}×` : "–";
}

/** @param {StoredTable} table */
export function typeOf({ rowstore, figures }) {
  return `${rowstore ? "Rowstore" : "Columnstore"}${figures.is_reference ? ", reference" : ""}`;
}

/**
 * @param {StoredTable[]} tables
 * @param {string} figure
 */
export function total(tables, figure) {
  return tables.reduce((sum, { figures }) => sum + figures[figure], 0);
}

/** @param {{ tables: StoredTable[] }} props */
export function Totals({ tables }) {
  const columnstores = tables.filter(({ rowstore }) => !rowstore);
  const rowstores = tables.filter(({ rowstore }) => rowstore);
  const dead = total(tables, "dead_rows");
  const buffered = total(columnstores, "rows_in_memory");
  const plain = total(tables, "uncompressed_size");
  const packed = total(tables, "compressed_size");
  /** @param {string} state */
  const chores = (state) =>
    formatCount(total(tables, `flushes_${state}`) + total(tables, `merges_${state}`));
  return html`<div class="stats">
    <${Stat}
      label="Rows"
      value=${formatCount(total(tables, "table_rows"))}
      hint=${dead > 0 ? `and ${formatCount(dead)} deleted, not yet purged` : "none left to purge"}
    />
    ${
      columnstores.length > 0 &&
      html`<${Stat}
          label="On disk"
          value=${formatBytes(total(tables, "disk_use"))}
          hint="of which indexes ${formatBytes(total(columnstores, "disk_use") - packed)}"
        />
        <${Stat}
          label="Compression"
          value=${formatRatio(plain, packed)}
          hint=${packed > 0 ? `${formatBytes(plain)} in ${formatBytes(packed)}` : "No segments yet"}
        />
        <${Stat}
          label="Row buffer"
          value=${formatBytes(total(columnstores, "bytes_in_memory"))}
          hint=${buffered > 0 ? `${plural(buffered, "row")} not yet in segments` : "all rows are in segments"}
        />
        <${Stat}
          label="Flushes and merges"
          value="${chores("running")} running"
          hint="${chores("pending")} pending, ${chores("done")} done"
        />`
    }
    ${
      rowstores.length > 0 &&
      html`<${Stat}
        label="Rowstore memory"
        value=${formatBytes(total(rowstores, "memory_use"))}
        hint="of which indexes ${formatBytes(total(rowstores, "index_bytes"))}"
      />`
    }
  </div>`;
}

/** @param {{ tables: StoredTable[] }} props */
export function MissingNotice({ tables }) {
  const partial = tables.filter(({ figures }) => figures.missing_partitions > 0);
  if (partial.length === 0) return null;
  const [{ figures }] = partial;
  const lack =
    tables.length === 1
      ? `These figures lack ${figures.missing_partitions} of ${plural(figures.partitions, "partition")}`
      : `The figures of ${plural(partial.length, "table")} lack some partitions`;
  return html`<${Notice} tone="warn">
    ${lack}, whose primaries do not answer. <a href="#cluster">See the cluster</a>
  <//>`;
}

/** @param {{ table: StoredTable }} props */
export function Activity({ table: { figures } }) {
  const badges = [
    [figures.missing_partitions, "warn", "incomplete"],
    [figures.flushes_running, "info", "flushing"],
    [figures.merges_running, "info", "merging"],
    [figures.flushes_pending, "neutral", "flush due"],
    [figures.merges_pending, "neutral", "merge due"],
    [figures.unfinished_indexes, "neutral", "index unfinished"],
  ].filter(([count]) => count);
  return badges.map(([, tone, text]) => html`<${Badge} tone=${tone}>${text}<//>${" "}`);
}
