// The tree of operators, from SHOW PROFILE JSON or from the lines of EXPLAIN EXTENDED.

/**
 * @typedef {{ leaf: string, rows: number, time_ms: number }} LeafWork
 * @typedef {LeafWork & { partition: number, rows_read: number }} PartitionWork
 *
 * @typedef {object} Facts An operator as SHOW PROFILE JSON has it
 * @property {string} executor
 * @property {string} detail
 * @property {Facts[]} inputs
 * @property {number} [elapsed_ms]
 * @property {number} [rows]
 * @property {number} [est_rows]
 * @property {number} [time_ms]
 * @property {number} [memory_bytes]
 * @property {number} [spilled_bytes]
 * @property {number} [rows_read]
 * @property {number} [rows_buffered]
 * @property {number} [rows_picked]
 * @property {number} [rows_skipped]
 * @property {number} [build_rows]
 * @property {number} [segments_scanned]
 * @property {number} [segments_skipped]
 * @property {number} [segments_from_metadata]
 * @property {number} [partitions]
 * @property {number} [skew]
 * @property {string[]} [kernels]
 * @property {string[]} [encodings]
 * @property {string[]} [expressions]
 * @property {string[]} [condition]
 * @property {string[]} [join_strategy]
 * @property {string[]} [build_side]
 * @property {string[]} [index]
 * @property {string[]} [index_condition]
 * @property {PartitionWork[]} [by_partition]
 * @property {LeafWork[]} [by_leaf]
 *
 * @typedef {object} Operator
 * @property {number} id its place in the plan's list
 * @property {string} name
 * @property {Facts} facts
 * @property {Operator | null} parent
 * @property {Operator[]} inputs
 * @property {boolean} onLeaves
 * @property {number} share of all operators' time
 *
 * @typedef {{ operators: Operator[], ran: boolean, workMillis: number }} Tree The root is first.
 */

/**
 * @param {import("../shared/navigation.js").Plan} plan
 * @returns {Tree}
 */
export function readPlan({ json, analyzed }) {
  /** @type {Operator[]} */
  const operators = [];

  /** @type {(facts: Facts, parent: Operator | null) => Operator} */
  const add = (facts, parent) => {
    if (analyzed) moveSendersToReceivers(facts);
    const onLeaves = analyzed ? Boolean(facts.by_leaf) : isPlannedForLeaves(facts, parent);
    /** @type {Operator} */
    const operator = {
      id: operators.length,
      name: facts.executor,
      facts,
      parent,
      inputs: [],
      onLeaves,
      share: 0,
    };
    operators.push(operator);
    operator.inputs = facts.inputs.map((input) => add(input, operator));
    return operator;
  };
  add(analyzed ? JSON.parse(json) : readLines(JSON.parse(json)), null);

  const workMillis = total(operators, "time_ms");
  for (const operator of operators) {
    operator.share = workMillis > 0 ? (operator.facts.time_ms ?? 0) / workMillis : 0;
  }
  return { operators, ran: analyzed, workMillis };
}

/**
 * A profile lists the senders beside the fragment that reads them.
 * @param {Facts} facts
 */
function moveSendersToReceivers(facts) {
  const [fragment, ...others] = facts.inputs;
  if (facts.executor !== "Gather" && !isExchange(facts.executor)) return;
  others
    .filter(({ executor }) => isExchange(executor))
    .forEach((sender, index) => {
      const receiver = findReceiver(fragment, `input ${index + 1}`);
      if (!receiver) return;
      receiver.inputs.push(sender);
      facts.inputs.splice(facts.inputs.indexOf(sender), 1);
    });
}

/** @type {(facts: Facts, detail: string) => Facts | undefined} */
function findReceiver(facts, detail) {
  if (facts.executor === "Receive") return facts.detail === detail ? facts : undefined;
  return facts.inputs.map((input) => findReceiver(input, detail)).find(Boolean);
}

/** @type {(facts: Facts, parent: Operator | null) => boolean} */
function isPlannedForLeaves({ executor }, parent) {
  if (!parent || executor === "Subquery") return false;
  if (isExchange(parent.name)) return executor === "Gather";
  return parent.onLeaves || parent.name === "Gather";
}

/**
 * Subqueries, which follow the plan, become further inputs of its top, as in a profile.
 * @param {string[]} lines
 */
function readLines(lines) {
  /** @type {Facts[]} */
  const path = [];
  /** @type {Facts[]} */
  const tops = [];
  for (const line of lines) {
    const [, indent = "", executor = line, detail = "", estimate] =
      /^( *)(\S+) ?(.*?)(?: ?est_rows=(\d+))?$/s.exec(line) ?? [];
    /** @type {Facts} */
    const facts = {
      executor,
      detail,
      inputs: [],
      est_rows: estimate ? Number(estimate) : undefined,
    };
    path.length = indent.length / 2;
    (path.at(-1)?.inputs ?? tops).push(facts);
    path.push(facts);
  }
  tops[0].inputs.push(...tops.slice(1));
  return tops[0];
}

/** @param {string} name */
function isExchange(name) {
  return name === "Broadcast" || name === "Repartition";
}

/** @param {Operator} operator */
export function isJoin({ name }) {
  return name.endsWith("Join");
}

/** @param {Operator} operator */
export function isJoinFilter({ name }) {
  return name.endsWith("StoreFilter");
}

/**
 * The rows that it gave, or is expected to. A subquery's heading has those of its plan.
 * @type {(operator: Operator) => number}
 */
export function rowsOf({ name, facts, inputs }) {
  return name === "Subquery" ? rowsOf(inputs[0]) : (facts.rows ?? facts.est_rows ?? 0);
}

/**
 * The table of a scan, or of the scan below a join's filter; otherwise empty.
 * @type {(operator: Operator) => string}
 */
export function tableOf(operator) {
  if (isJoinFilter(operator)) return tableOf(operator.inputs[0]);
  if (!operator.name.endsWith("Scan")) return "";
  return operator.facts.detail.replace(/ (columns=\[|where=\[|index=).*/s, "");
}

/** @param {Operator} operator */
export function titleOf(operator) {
  return `${operator.name} ${tableOf(operator)}`.trim();
}

/** @type {(operator: Operator) => Operator[]} */
export function ancestorsOf({ parent }) {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** @type {(operator: Operator) => Operator[]} */
export function subtreeOf(operator) {
  return [operator, ...operator.inputs.flatMap(subtreeOf)];
}

/**
 * @param {Operator[]} operators
 * @param {"time_ms" | "rows_read" | "spilled_bytes" | "segments_scanned" | "segments_skipped"
 *   | "segments_from_metadata"} field
 */
export function total(operators, field) {
  return operators.reduce((sum, { facts }) => sum + (facts[field] ?? 0), 0);
}

/**
 * The segments that some operators met, and those of them that they did not have to read.
 * @param {Operator[]} operators
 */
export function segmentsOf(operators) {
  const skipped = total(operators, "segments_skipped");
  const fromMetadata = total(operators, "segments_from_metadata");
  return {
    skipped,
    fromMetadata,
    all: skipped + fromMetadata + total(operators, "segments_scanned"),
  };
}
