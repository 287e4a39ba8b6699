// What the connections of all aggregators are running, and the way to stop it.

import { isDenied, query, session } from "../shared/api.js";
import { Await, Badge, Button, Card, Notice, Segments } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { formatMillis } from "../shared/format.js";
import { hasProcessPrivilege } from "../shared/grants.js";
import { useLoad } from "../shared/load.js";
import { isOwnStatement } from "../shared/own-statements.js";
import { html, useState } from "../shared/preact.js";
import { quoteText } from "../shared/sql.js";
import { useStore } from "../shared/store.js";
import { Table } from "../shared/table.js";
import { loadProcesses } from "./listings.js";

/**
 * @typedef {import("./listings.js").Row} Row
 * @typedef {{ tone: import("../shared/components.js").Tone, text: string }} Outcome
 */

/** @param {Row} process */
export function isRunning(process) {
  return process.info !== null && !isOwnStatement(process);
}

/** @param {{ from: import("../shared/load.js").Loaded<Row[]> }} props */
export function Statements({ from }) {
  const [withIdle, setWithIdle] = useState(false);
  const [outcome, setOutcome] = useState(/** @type {Outcome | null} */ (null));
  const user = useStore(session)?.user;
  const seesAll = useLoad(hasProcessPrivilege, []).data;

  /** @param {Row} process */
  async function offerKill(process) {
    if (!(await confirmKill(process))) return;
    setOutcome(await kill(process));
    from.reload();
  }

  /** @param {Row[]} processes */
  const listing = (processes) => [
    processes
      .filter(({ id }) => id === null)
      .map(
        (process) =>
          html`<${Notice} tone="warn">
            Aggregator ${aggregatorOf(process)} does not answer, so its statements are not listed.
          <//>`,
      ),
    html`<${Table}
      label="Running statements"
      columns=${columnsWith(offerKill)}
      rows=${processes.filter((row) => isRunning(row) || (withIdle && row.id && !row.info))}
      rowKey=${(/** @type {Row} */ row) => `${row.aggregator_id} ${row.id}`}
      empty=${withIdle ? "No connections" : "No statement is running"}
      pageSize=${20}
    />`,
  ];

  return html`<${Card}
    title="Running statements"
    hint=${
      seesAll === undefined
        ? "On all aggregators."
        : seesAll
          ? "Of all users, on all aggregators."
          : `Of ${user} alone, on all aggregators. Those of other users take the PROCESS privilege.`
    }
    actions=${html`<${Segments}
      label="Connections to list"
      options=${[
        [false, "Running"],
        [true, "All connections"],
      ]}
      value=${withIdle}
      onChange=${setWithIdle}
    />`}
    flush
  >
    ${outcome && html`<${Notice} tone=${outcome.tone}>${outcome.text}<//>`}
    <${Await} from=${from}>${listing}<//>
  <//>`;
}

/** @param {Row} process */
function aggregatorOf({ aggregator, aggregator_id }) {
  return aggregator ?? aggregator_id?.slice(0, 8);
}

/**
 * @param {(process: Row) => void} onKill
 * @returns {import("../shared/table.js").TableColumn<Row>[]}
 */
function columnsWith(onKill) {
  return [
    {
      title: "Stop",
      cell: (row) =>
        html`<${Button} small disabled=${row.command === "Killed"} onClick=${() => onKill(row)}>
          Kill
        <//>`,
    },
    {
      title: "Statement",
      class: "wrap",
      cell: ({ info }) =>
        info === null
          ? html`<span class="muted">Idle</span>`
          : html`<code class="cluster-statement">${info.slice(0, 400)}</code>`,
    },
    {
      title: "Time",
      numeric: true,
      sortBy: ({ time }) => Number(time),
      cell: ({ time }) => (time === "0" ? "<1 s" : formatMillis(Number(time) * 1000)),
    },
    {
      title: "State",
      cell: ({ command, state }) =>
        command === "Killed"
          ? html`<${Badge} tone="bad">killed<//>`
          : state &&
            html`<${Badge} tone=${state === "executing" ? "info" : "warn"}>
              ${state.toLowerCase()}
            <//>`,
    },
    { title: "User", sortBy: ({ user }) => String(user), cell: ({ user }) => user },
    { title: "Database", sortBy: ({ db }) => db ?? "", cell: ({ db }) => db },
    { title: "Client", class: "mono", cell: ({ host }) => host },
    {
      title: "Aggregator",
      class: "mono",
      sortBy: (row) => String(aggregatorOf(row)),
      cell: aggregatorOf,
    },
    { title: "Id", numeric: true, cell: ({ id }) => id },
  ];
}

/** @param {Row} process */
function confirmKill(process) {
  const { id, user, host, info } = process;
  const whose = `Connection ${id} of ${user} from ${host}, on aggregator ${aggregatorOf(process)}.`;
  const effect = info
    ? "The statement fails and is undone. Its connection and transaction stay open."
    : "The connection ends, and its open transaction is rolled back.";
  return showDialog({
    title: info ? "Kill this statement?" : "Kill this connection?",
    body: html`${info && html`<pre class="code">${info}</pre>`}
      <p>${whose} ${effect}</p>`,
    action: info ? "Kill statement" : "Kill connection",
    danger: true,
  });
}

/**
 * Looks again first, as the connection may have gone on to other work while the user decided.
 * @param {Row} process
 * @returns {Promise<Outcome>}
 */
async function kill(process) {
  const { id, info, aggregator_id } = process;
  try {
    const listed = (await loadProcesses()).filter((row) => row.aggregator_id === aggregator_id);
    if (listed.some((row) => row.id === null)) throw new Error("Its aggregator does not answer.");
    if (!listed.some((row) => ["id", "host", "info"].every((key) => row[key] === process[key]))) {
      return { tone: "info", text: `Nothing was killed: connection ${id} had already moved on.` };
    }
    const target = `${BigInt(String(id))} ON AGGREGATOR ${quoteText(String(aggregator_id))}`;
    await query(`KILL ${info ? "QUERY" : "CONNECTION"} ${target}`);
    return { tone: "good", text: `Killed ${info ? "the statement of " : ""}connection ${id}.` };
  } catch (error) {
    const reason = error instanceof Error ? error.message : error;
    const remedy = isDenied(error) ? ". Killing for other users takes CONNECTION_ADMIN." : "";
    return { tone: "bad", text: `Connection ${id} was not killed: ${reason}${remedy}` };
  }
}
