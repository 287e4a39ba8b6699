// Partial indexes, and indexes that are being built.

import { Await, Badge, Bar, Button, Card } from "../shared/components.js";
import { loadCoverage } from "../shared/coverage.js";
import { formatBytes, formatCount, formatPercent, plural } from "../shared/format.js";
import { useLoad } from "../shared/load.js";
import { link } from "../shared/navigation.js";
import { html, useRef } from "../shared/preact.js";
import { REFRESH_MILLIS } from "./listings.js";

/**
 * @typedef {import("./listings.js").StoredTable} StoredTable
 * @typedef {import("../shared/coverage.js").Coverage} Coverage
 * @typedef {{ table: StoredTable, indexes: Coverage[], at: number }} Count with the table as it
 *   was then
 */

const MAX_TABLES = 12;
const RECOUNT_MILLIS = 30_000;

/** @type {Record<Coverage["state"], import("../shared/components.js").Tone>} */
const TONES = { complete: "good", building: "info", pending: "warn", unknown: "bad" };

/** @param {{ tables: StoredTable[], named?: boolean }} props `named` shows each index's table */
export function Indexes({ tables, named }) {
  const wanted = tables.filter(
    ({ figures }) => figures.partial_indexes || figures.unfinished_indexes,
  );
  if (wanted.length === 0) return null;
  const rest = wanted.length - MAX_TABLES;
  return html`<${Card}
    title="Partial indexes and builds"
    hint="Queries are right at every step: rows that an index does not cover are scanned."
  >
    <div class="storage-indexes">
      ${wanted
        .slice(0, MAX_TABLES)
        .map((table) => html`<${OfTable} key=${table.key} table=${table} named=${named} />`)}
      ${
        rest > 0 &&
        html`<p class="muted">
          Those of ${plural(rest, "smaller table")} are on the tables' own pages.
        </p>`
      }
    </div>
  <//>`;
}

/**
 * Counting may test buffered and pending rows against the condition, so it is not done at every
 * refresh unless a build is under way.
 * @param {Count} last
 * @param {StoredTable} table
 */
function isOutdated(last, { figures }) {
  /** @param {string} figure */
  const changed = (figure) => last.table.figures[figure] !== figures[figure];
  if (changed("schema_version") || changed("missing_partitions")) return true;
  if (last.indexes.some(({ state }) => state === "building")) return true;
  const settled = last.indexes.every(({ state, silent }) => state === "complete" && !silent.length);
  const moving =
    !settled || changed("table_rows") || changed("dead_rows") || changed("index_bytes");
  return moving && Date.now() - last.at > RECOUNT_MILLIS;
}

/** @param {{ table: StoredTable, named?: boolean }} props */
function OfTable({ table, named }) {
  const last = useRef(/** @type {Count | null} */ (null));
  const loaded = useLoad(
    async (signal) => {
      if (last.current === null || isOutdated(last.current, table)) {
        const indexes = await loadCoverage(table.database, table.name, signal);
        last.current = { table, indexes, at: Date.now() };
      }
      return last.current;
    },
    [],
    REFRESH_MILLIS,
  );
  function recount() {
    last.current = null;
    loaded.reload();
  }
  return html`<${Await} from=${loaded}>
    ${(/** @type {Count} */ count) =>
      count.indexes
        .filter(({ condition, pending }) => condition !== "TRUE" || pending > 0)
        .map(
          (index) =>
            html`<${Index} count=${count} index=${index} named=${named} onRecount=${recount} />`,
        )}
  <//>`;
}

/** @param {{ count: Count, index: Coverage, named?: boolean, onRecount: () => void }} props */
function Index({ count: { table, at }, index, named, onRecount }) {
  const { database, name, figures } = table;
  // The leaves count every copy that is in sync; the page shows one copy of each partition.
  const scale = (figures.partitions - figures.missing_partitions) / index.copies || 0;
  const covered = Math.round(index.settled * scale);
  const pending = Math.ceil(index.pending * scale);
  const outside = Math.max(0, figures.table_rows - covered - pending);
  const parts = [
    { value: covered, tone: "accent", text: "covered" },
    { value: pending, tone: "warn", text: "pending" },
    { value: outside, tone: "neutral", text: "outside the condition" },
  ];
  const uneven = index.pending > 0 && scale < 1;
  const words = parts.map(({ value, text }) => `${formatCount(value)} ${text}`);
  const progress = formatPercent(index.settled / (index.settled + index.pending));

  return html`<div class="storage-index" data-index=${index.name}>
    <div class="row">
      <strong>${index.name}</strong>
      ${named && html`<a href=${link("storage", { database, table: name })}>${database}.${name}</a>`}
      <${Badge} tone=${TONES[index.state]}>
        ${index.state}${index.state === "building" && ` ${progress}`}
      <//>
      <span class="row muted storage-counted"
        >Counted at ${new Date(at).toLocaleTimeString()}
        <${Button} kind="quiet" small icon="refresh" title="Count again" onClick=${onRecount}
      /></span>
    </div>
    <code>${index.condition === "TRUE" ? "All rows" : `WHERE ${index.condition}`}</code>
    ${
      index.state !== "unknown" &&
      html`<${Bar}
          parts=${parts.slice(0, 2)}
          total=${covered + pending + outside}
          label=${words.join(", ")}
        />
        <div class="row storage-legend">
          ${parts.map(({ tone }, place) => html`<span><i data-tone=${tone} />${words[place]}</span>`)}
          <span class="muted"
            >${formatBytes(index.bytes * scale)}${uneven && ", averaged over the copies"}</span
          >
        </div>`
    }
    ${index.state === "pending" && html`<p class="muted">The pending rows wait for BUILD INDEX.</p>`}
    ${index.building.length > 0 && html`<p class="muted">Building on ${index.building.join(", ")}.</p>`}
    ${
      index.silent.length > 0 &&
      html`<p class="muted">
        No answer from ${index.silent.join(", ")}, so the counts are estimates.
      </p>`
    }
  </div>`;
}
