// Moves, and other work that takes a while.

import { Bar, Card, ErrorNotice } from "../shared/components.js";
import { loadCoverage } from "../shared/coverage.js";
import { formatCount, formatMillis, formatPercent, plural } from "../shared/format.js";
import { useLoad } from "../shared/load.js";
import { html } from "../shared/preact.js";
import { REFRESH_MILLIS, addressOf, loadUnfinishedIndexes } from "./listings.js";

/**
 * @typedef {import("./listings.js").ClusterNode} ClusterNode
 * @typedef {import("./listings.js").Placement} Placement
 * @typedef {import("./listings.js").Row} Row
 * @typedef {{ title: string, lines: string[], progress?: { share: number, text: string } }} Operation
 */

const MAX_LINES = 6;
const MAX_COUNTED_TABLES = 8;
const LONG_WORK =
  /^\s*(backup|restore|rebuild\s+index|optimize\s+table|alter\s+table|load\s+data)\b/i;
const INDEX_WORK = /^\s*build\s+index\b/i;

/** @param {{ nodes?: ClusterNode[], placement?: Placement, processes?: Row[] }} props */
export function Operations({ nodes = [], placement, processes = [] }) {
  const building = processes.map(({ info }) => info ?? "").filter((text) => INDEX_WORK.test(text));
  const builds = useLoad((signal) => loadIndexBuilds(building, signal), [], REFRESH_MILLIS);
  const operations = [
    ...nodes.flatMap(dutyOf),
    ...(placement?.databases.flatMap((database) => movesOf(database, placement.unsettled)) ?? []),
    ...(builds.data ?? []),
    ...processes.flatMap(workOf),
  ];
  const idle =
    placement &&
    builds.data &&
    "No moves, index builds, backups or other long work, as far as your privileges show.";

  return html`<${Card} title="Under way">
    ${builds.error ? html`<${ErrorNotice} error=${builds.error} />` : null}
    ${
      operations.length === 0
        ? html`<p class="muted">${idle ?? "Not known yet."}</p>`
        : html`<ul class="cluster-operations">
            ${operations.map((operation) => html`<${Item} ...${operation} />`)}
          </ul>`
    }
  <//>`;
}

/** @param {Operation} props */
function Item({ title, lines, progress }) {
  return html`<li>
    <div>
      <strong>${title}</strong>
      ${lines.slice(0, MAX_LINES).map((line) => html`<p class="muted">${line}</p>`)}
      ${
        lines.length > MAX_LINES &&
        html`<p class="muted">and ${formatCount(lines.length - MAX_LINES)} more</p>`
      }
    </div>
    ${
      progress &&
      html`<div>
        <${Bar} parts=${[{ value: progress.share }]} total=${1} label=${progress.text} />
        <p class="muted">${progress.text}</p>
      </div>`
    }
  </li>`;
}

/**
 * @param {ClusterNode} node
 * @returns {Operation[]}
 */
function dutyOf({ address, common: { duty, state }, leaf }) {
  const handingOver = duty === "handing_over";
  const left = Number(handingOver ? leaf?.primaries : leaf?.partitions);
  if (duty === "serving" || !left || (handingOver && state === "offline")) return [];
  const verb = handingOver ? "Handing over" : duty === "draining" ? "Draining" : "Removing";
  const rest = handingOver ? plural(left, "primary", "primaries") : plural(left, "copy", "copies");
  return [{ title: `${verb} leaf ${address}`, lines: [`${rest} left`] }];
}

/**
 * @param {Row} database
 * @param {Row[]} unsettled
 * @returns {Operation[]}
 */
function movesOf({ database_name: name, partitions, healthy, creating }, unsettled) {
  const own = unsettled.filter((copy) => copy.database_name === name);
  const steps = [...Map.groupBy(own, ({ ordinal }) => ordinal).values()]
    .flatMap((copies) => copies.map((copy) => ({ copy, line: stepOf(copy, copies) })))
    .filter(({ line }) => line)
    .sort((a, b) => Number(a.line.includes("waits")) - Number(b.line.includes("waits")));
  if (steps.length === 0 && creating === "0") return [];
  const copying = steps.some(({ copy }) => copy.state !== "in_sync");
  const verb =
    creating !== "0" ? "Creating" : copying ? "Copying partitions of" : "Moving primaries of";
  return [
    {
      title: `${verb} ${name}`,
      lines: steps.map(({ copy, line }) => `Partition ${copy.ordinal}: ${line}`),
      progress:
        healthy === partitions
          ? undefined
          : {
              share: Number(healthy) / Number(partitions),
              text: `${formatCount(healthy)} of ${plural(partitions, "partition")} in place`,
            },
    },
  ];
}

/**
 * What is being done to a copy, if anything.
 * @param {Row} copy
 * @param {Row[]} copies those of its partition
 */
function stepOf(copy, copies) {
  if (copy.partition_state === "creating") return "";
  const leaf = addressOf(copy);
  const primary = copies.find(({ role }) => role === "primary");
  const replaced = copies.find(({ leaving }) => leaving === "1");
  const way = replaced ? `from ${addressOf(replaced)} to ${leaf}` : `to ${leaf}`;
  if (copy.taking_over === "1") return `${leaf} is taking over as the primary`;
  if (copy.leaving === "1" && copies.every(({ state }) => state === "in_sync")) {
    const next = copy.role === "primary" ? "hand over" : "be deleted";
    return copies.some(({ taking_over }) => taking_over === "1")
      ? ""
      : `the copy on ${leaf} waits to ${next}`;
  }
  if (copy.state === "building") return `${replaced ? "moving" : "being copied"} ${way}`;
  if (copy.state === "waiting") return `waits to ${replaced ? "move" : "be copied"} ${way}`;
  if (copy.state !== "catching_up") return "";
  const behind = Number(primary?.log_position ?? NaN) - Number(copy.log_position ?? NaN);
  return `${leaf} is catching up${behind > 0 ? `, ${plural(behind, "log record")} behind` : ""}`;
}

/**
 * @param {Row} process
 * @returns {Operation[]}
 */
function workOf({ info, user, time }) {
  if (!info || !LONG_WORK.test(info)) return [];
  const title = info.length > 120 ? `${info.slice(0, 120)}…` : info;
  const since = time === "0" ? "just now" : `${formatMillis(Number(time) * 1000)} ago`;
  return [{ title, lines: [`Started by ${user} ${since}`] }];
}

/**
 * @param {string[]} statements the running BUILD INDEX statements, for which deferred indexes wait
 * @param {AbortSignal} signal
 * @returns {Promise<Operation[]>}
 */
async function loadIndexBuilds(statements, signal) {
  const indexes = (await loadUnfinishedIndexes(signal)).filter(({ comment, index_name }) =>
    comment === "deferred"
      ? statements.some((text) => text.toLowerCase().includes(String(index_name).toLowerCase()))
      : comment !== "being dropped",
  );
  const operations = [];
  for (const [place, row] of indexes.entries()) {
    const [database, table] = [String(row.table_schema), String(row.table_name)];
    const counted = place < MAX_COUNTED_TABLES ? await loadCoverage(database, table, signal) : [];
    const coverage = counted.find(({ name }) => name === row.index_name);
    // Another table's index may have the same name.
    if (row.comment === "deferred" && coverage?.state === "pending") continue;
    const share = coverage ? coverage.settled / (coverage.settled + coverage.pending) : NaN;
    operations.push({
      title: `Building index ${row.index_name} of ${database}.${table}`,
      lines: coverage?.building.length ? [`On ${coverage.building.join(", ")}`] : [],
      progress: share >= 0 ? { share, text: `${formatPercent(share)} of its rows` } : undefined,
    });
  }
  return operations;
}
