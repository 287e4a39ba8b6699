import { isDenied } from "../shared/api.js";
import { Await, Card, Page, Stat } from "../shared/components.js";
import { formatCount, plural } from "../shared/format.js";
import { Freshness } from "../shared/freshness.js";
import { useLoad } from "../shared/load.js";
import { html } from "../shared/preact.js";
import { Hosts } from "./hosts.js";
import { REFRESH_MILLIS, loadNodes, loadPlacement, loadProcesses } from "./listings.js";
import { Operations } from "./operations.js";
import { Partitions } from "./partitions.js";
import { Statements, isRunning } from "./statements.js";

/**
 * @typedef {import("./listings.js").ClusterNode} ClusterNode
 * @typedef {import("./listings.js").Row} Row
 */

/** Each listing is loaded by itself, so that one which is slow or refused holds up no other. */
export function ClusterPage() {
  const nodes = useLoad(loadNodes, [], REFRESH_MILLIS);
  const placement = useLoad(loadPlacement, [], REFRESH_MILLIS);
  const processes = useLoad(loadProcesses, [], REFRESH_MILLIS);
  const seesAll = nodes.data !== undefined || !isDenied(nodes.error);
  const alone = nodes.data?.length === 1;

  return html`<${Page}
    title="Cluster"
    hint=${alone && "A single process, which is both the aggregator and the leaf."}
    actions=${html`<${Freshness} of=${seesAll ? nodes : placement} />`}
  >
    <div class="stats">
      ${nodes.data && html`<${NodeStats} nodes=${nodes.data} />`}
      ${placement.data && html`<${PartitionStat} databases=${placement.data.databases} />`}
      ${processes.data && html`<${StatementStat} processes=${processes.data} />`}
    </div>
    <${Card} title="Hosts">
      <${Await} from=${nodes}>
        ${(/** @type {ClusterNode[]} */ all) => html`<${Hosts} nodes=${all} />`}
      <//>
    <//>
    <${Statements} from=${processes} />
    <${Operations} nodes=${nodes.data} placement=${placement.data} processes=${processes.data} />
    <${Partitions} from=${placement} />
  <//>`;
}

/** @param {{ nodes: ClusterNode[] }} props */
function NodeStats({ nodes }) {
  const aggregators = nodes.flatMap(({ aggregator }) => (aggregator ? [aggregator] : []));
  const leaves = nodes.flatMap(({ leaf }) => (leaf ? [leaf] : []));
  const voters = aggregators.filter(({ voter }) => voter === "1");
  const cores = leaves.filter(isOnline).reduce((sum, leaf) => sum + Number(leaf.cores), 0);
  return [
    onlineStat("Aggregators online", aggregators, plural(voters.length, "voter")),
    onlineStat("Leaves online", leaves, plural(cores, "core")),
  ];
}

/** @param {Row} node */
function isOnline({ state }) {
  return state === "online";
}

/**
 * @param {string} label
 * @param {Row[]} nodes
 * @param {string} hint
 */
function onlineStat(label, nodes, hint) {
  const online = nodes.filter(isOnline).length;
  return html`<${Stat}
    label=${label}
    value="${online} of ${nodes.length}"
    hint=${hint}
    tone=${online < nodes.length ? "bad" : undefined}
  />`;
}

/** @param {{ databases: Row[] }} props */
function PartitionStat({ databases }) {
  if (databases.length === 0) return null;
  /** @param {string} column */
  const sum = (column) => databases.reduce((total, row) => total + Number(row[column]), 0);
  const failing = sum("unavailable") + sum("read_only");
  return html`<${Stat}
    label="Partitions in sync"
    value="${formatCount(sum("healthy") + sum("moving"))} of ${formatCount(sum("partitions"))}"
    hint="in ${plural(databases.length, "database")}"
    tone=${failing > 0 ? "bad" : sum("under_replicated") > 0 ? "warn" : undefined}
  />`;
}

/** @param {{ processes: Row[] }} props */
function StatementStat({ processes }) {
  const idle = processes.filter(({ command }) => command === "Sleep").length;
  return html`<${Stat}
    label="Running statements"
    value=${formatCount(processes.filter(isRunning).length)}
    hint=${plural(idle, "idle connection")}
  />`;
}
